/** A conversation as the dashboard follows it. */
import { urlOf } from "../../../shared/api/client.ts";
import { nodeSockets } from "../../../shared/api/node.ts";
import type { Entry } from "../../../shared/model/entry.ts";
import type { ChatFrame } from "../../../shared/model/frames.ts";
import type { World } from "../../../test/harness/world.ts";
import { hubSocket } from "../peers/tmuster.ts";
import type { Scope } from "../scope.ts";
import { Connection } from "./connection.ts";

export class Chat {
  /** Those of the newest frame. */
  entries: Entry[] = [];
  pages = 0;
  readonly connection: Connection;

  constructor(scope: Scope, world: World, s: string) {
    const endpoint = hubSocket(world, urlOf(nodeSockets.chat, { s }, "local"));
    this.connection = new Connection(scope, endpoint, (data, _, done) => {
      const frame = JSON.parse(data.toString()) as ChatFrame;
      if (frame.type === "page") this.pages++;
      this.entries = frame.type === "page" ? frame.page.entries : frame.entries;
      done();
    });
  }

  /** Resolves with the time at which the first page arrived. */
  opened(): Promise<number> {
    return this.connection.when(() => this.pages > 0, "the first page");
  }
}
