/** A dashboard's list of sessions, kept up from a server's socket. */
import type { Lists, Running } from "../peers/peer.ts";
import type { Scope } from "../scope.ts";
import { Connection } from "./connection.ts";

export class SessionList {
  /** Names by id. */
  readonly #sessions = new Map<string, string>();
  readonly #connection: Connection;

  constructor(scope: Scope, server: Running<Lists>) {
    this.#connection = new Connection(scope, server.events, (data, _, done) => {
      server.apply(JSON.parse(data.toString()), this.#sessions);
      done();
    });
  }

  /** Resolves with the time at which the last of them arrived. */
  shows(names: string[]): Promise<number> {
    const seen = (): boolean => {
      const listed = new Set(this.#sessions.values());
      return names.every((name) => listed.has(name));
    };
    return this.#connection.when(seen, `the session ${names.at(-1)}`);
  }
}
