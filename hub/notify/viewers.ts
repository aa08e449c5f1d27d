/** Which sessions are on screen and in focus, as the dashboards report over their events sockets. */
import { EventEmitter } from "node:events";
import { ViewingFrame } from "../../shared/api/hub.ts";
import type { Accept, Channel } from "../../shared/api/operation.ts";
import { keyOf } from "./notice.ts";

function parse(data: string | Uint8Array): ViewingFrame | undefined {
  try {
    return ViewingFrame.parse(JSON.parse(data.toString()));
  } catch {
    // Programs keep this socket alive with frames of their own.
    return undefined;
  }
}

/** Emits `left` with the key of a session that a viewer has turned from. */
export class Viewers extends EventEmitter<{ left: [string] }> {
  readonly #viewing = new Map<Channel, string>();

  has(key: string): boolean {
    return [...this.#viewing.values()].includes(key);
  }

  readonly hear: Accept = (channel) => {
    channel.onMessage((data) => {
      const frame = parse(data);
      if (frame) this.#turn(channel, frame.session ? keyOf(frame.session) : undefined);
    });
    channel.onClose(() => this.#turn(channel, undefined));
  };

  #turn(channel: Channel, key: string | undefined): void {
    const before = this.#viewing.get(channel);
    if (key === undefined) this.#viewing.delete(channel);
    else this.#viewing.set(channel, key);
    if (before !== undefined && before !== key) this.emit("left", before);
  }
}
