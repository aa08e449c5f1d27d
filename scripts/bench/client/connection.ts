/** The one WebSocket client that every server is measured with. */
import { connect, type Socket } from "node:net";
import { WebSocket } from "ws";
import type { Scope } from "../scope.ts";
import type { Address } from "./slow-link.ts";

const WAIT_MS = 30_000;

export interface Endpoint extends Address {
  path: string;
  protocol?: string;
  headers?: Record<string, string>;
}

/** Like Chrome, it offers `permessage-deflate; client_max_window_bits`, and then compresses all that it sends. */
export class Connection {
  readonly socket: WebSocket;
  readonly #tcp: Socket;
  #ended: string | undefined;
  #waiter: ((at: number) => void) | undefined;

  /** `read` takes in a message, and calls `done` once its effect can be seen. */
  constructor(
    scope: Scope,
    { host, port, path, protocol, headers }: Endpoint,
    read: (data: Buffer, binary: boolean, done: () => void) => void,
    via: Address = { host, port },
  ) {
    this.#tcp = connect({ ...via, noDelay: true });
    this.socket = new WebSocket(`ws://${host}:${port}${path}`, protocol, {
      headers,
      origin: `http://${host}:${port}`,
      perMessageDeflate: { threshold: 0 },
      createConnection: () => this.#tcp,
    });
    scope.defer(() => this.socket.terminate());
    const end = (cause: unknown): void => {
      this.#ended ??= `${cause}`;
      this.#waiter?.(NaN);
    };
    this.socket.on("error", end).on("close", end);
    this.socket.on("message", (data: Buffer, binary) => {
      const at = performance.now();
      read(data, binary, () => this.#waiter?.(at));
    });
  }

  /** Both ways, with WebSocket framing and without TCP's headers. */
  get bytes(): { down: number; up: number } {
    return { down: this.#tcp.bytesRead, up: this.#tcp.bytesWritten };
  }

  /** Resolves with the time at which the message arrived that made `seen` true. One wait at a time. */
  when(seen: () => boolean, what: string): Promise<number> {
    return new Promise((resolve, reject) => {
      const settle = (outcome: number | string): void => {
        clearTimeout(timer);
        this.#waiter = undefined;
        if (typeof outcome === "number") resolve(outcome);
        else reject(new Error(`${outcome} waiting for ${what} from ${this.socket.url}`));
      };
      const timer = setTimeout(() => settle("Timed out"), WAIT_MS);
      this.#waiter = (at) => {
        if (this.#ended) settle(`The socket closed (${this.#ended})`);
        else if (seen()) settle(at);
      };
      // What is true already has no time of arrival, and would give a figure of nothing.
      if (!this.#ended && seen()) settle("It was there before we began");
      else if (this.#ended) this.#waiter(NaN);
    });
  }
}
