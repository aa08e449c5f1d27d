/** Serves socket tables over WebSocket. */
import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { ApiError } from "../api/error.ts";
import type { Accept, Channel, Scope, SocketHandlers, SocketRoutes } from "../api/operation.ts";
import { REQUEST_BYTES } from "../model/limits.ts";
import { asApiError, parseInput } from "./input.ts";
import type { Log } from "./log.ts";

/** Proxies drop a socket that is silent for a minute. One that misses a whole round is dead. */
const PING_MS = 25_000;
/** A reader this far behind is cut off, and starts again from a snapshot. */
const BACKLOG_BYTES = 16 * 1024 * 1024;
/** Deflate runs on another thread, which would double the time of a keystroke's echo. */
export const DEFLATE_BYTES = 48;
const CLOSE_INTERNAL = 1011;

type Params = Record<string, string>;

interface Entrance {
  pattern: RegExp;
  open(request: IncomingMessage, params: Params, query: Params): Promise<Accept>;
}

function channelOf(socket: WebSocket, guarded: (job: () => void) => void): Channel {
  const closers: (() => void)[] = [];
  let open = true;
  const closed = (): void => {
    open = false;
    for (const closer of closers.splice(0)) guarded(closer);
  };
  socket.on("close", closed);
  return {
    send(data) {
      if (socket.bufferedAmount > BACKLOG_BYTES) socket.terminate();
      else if (open) socket.send(data, { compress: data.length >= DEFLATE_BYTES });
    },
    // We are done with it at once. A peer that ignores the close frame gets nothing more, in or out.
    close(code, reason) {
      socket.close(code, reason);
      open = false;
      queueMicrotask(closed);
    },
    onMessage(listener) {
      socket.on("message", (data: Buffer, binary) => {
        if (open) guarded(() => listener(binary ? data : data.toString()));
      });
    },
    onClose: (listener) => void closers.push(listener),
  };
}

export class Sockets {
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: REQUEST_BYTES, perMessageDeflate: true });
  readonly #entrances: Entrance[] = [];

  constructor(private readonly log: Log) {}

  /** `enter` checks the caller and gives the handlers. Its `admit` then sees the open socket first, and may throw. */
  mount<T extends SocketRoutes>(
    table: T,
    enter: (request: IncomingMessage, scope: Scope, params: Params) => { handlers: SocketHandlers<T>; admit: Accept },
  ): void {
    for (const [name, route] of Object.entries(table)) {
      this.#entrances.push({
        pattern: new RegExp(`^${route.path.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
        async open(request, params, query) {
          const { handlers, admit } = enter(request, route.scope, params);
          const handler = handlers[name] as (input: unknown) => Accept | Promise<Accept>;
          const accept = await handler(parseInput(route.input, { ...query, ...params }));
          return (channel) => {
            admit(channel);
            accept(channel);
          };
        },
      });
    }
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    stream.on("error", () => stream.destroy());
    this.#route(request).then(
      (accept) => this.#server.handleUpgrade(request, stream, head, (socket) => this.#run(socket, accept)),
      (cause: unknown) => {
        const error = asApiError(cause, this.log);
        const status = `HTTP/1.1 ${error.status} ${STATUS_CODES[error.status]}`;
        stream.end(
          `${status}\r\nconnection: close\r\ncontent-type: application/json\r\n\r\n${JSON.stringify(error)}`,
          () => stream.destroy(),
        );
      },
    );
  }

  close(): void {
    for (const socket of this.#server.clients) socket.terminate();
  }

  async #route(request: IncomingMessage): Promise<Accept> {
    const [path = "", query] = (request.url ?? "").split(/\?(.*)/s);
    const entrance = this.#entrances.find(({ pattern }) => pattern.test(path));
    if (!entrance) throw new ApiError(404, "no_route", "There is no such socket.");
    const params: Params = {};
    try {
      for (const [name, value] of Object.entries(entrance.pattern.exec(path)?.groups ?? {}))
        params[name] = decodeURIComponent(value);
    } catch {
      throw new ApiError(400, "invalid", "The path holds a malformed % escape.");
    }
    return entrance.open(request, params, Object.fromEntries(new URLSearchParams(query)));
  }

  #run(socket: WebSocket, accept: Accept): void {
    let alive = true;
    const pinging = setInterval(() => {
      if (alive) socket.ping();
      else socket.terminate();
      alive = false;
    }, PING_MS);
    // ws closes the socket itself after a malformed frame.
    socket.on("error", () => undefined);
    socket.on("pong", () => (alive = true)).on("close", () => clearInterval(pinging));
    const guarded = (job: () => void): void => {
      try {
        job();
      } catch (cause) {
        const { status, code } = asApiError(cause, this.log);
        channel.close(status < 500 ? 4000 + status : CLOSE_INTERNAL, code);
      }
    };
    const channel = channelOf(socket, guarded);
    guarded(() => accept(channel));
  }
}
