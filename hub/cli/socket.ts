/** The CLI's sockets to the hub. */
import { on } from "node:events";
import { text } from "node:stream/consumers";
import { WebSocket } from "ws";
import { readReply } from "../../shared/api/client.ts";
import { CLOSE_SESSION_GONE } from "../../shared/api/error.ts";
import type { Connection } from "./connection.ts";

/** `ended` resolves if the session ends or we close the socket, and rejects if the hub refuses it or goes away. */
export function openSocket(connection: Connection, path: string): { socket: WebSocket; ended: Promise<void> } {
  const socket = new WebSocket(connection.url.replace(/^http/, "ws") + path, { headers: connection.headers });
  const ended = new Promise<void>((resolve, reject) => {
    socket.on("unexpected-response", (_, reply) => {
      text(reply)
        .then((body) => readReply(reply.statusCode ?? 0, body))
        .catch(reject)
        .finally(() => socket.terminate());
    });
    socket.on("error", (error) => reject(connection.unreachable(error)));
    socket.on("close", (code, reason) => {
      if (code === 1000 || code === CLOSE_SESSION_GONE) resolve();
      else reject(new Error(reason.toString() || "The connection to the hub was lost."));
    });
  });
  return { socket, ended };
}

export async function* frames<Frame>(connection: Connection, path: string): AsyncGenerator<Frame> {
  const { socket, ended } = openSocket(connection, path);
  const over = new AbortController();
  const abort = (): void => over.abort();
  ended.then(abort, abort);
  try {
    for await (const [data] of on(socket, "message", { signal: over.signal })) yield JSON.parse(String(data)) as Frame;
  } catch {
    await ended;
  } finally {
    socket.terminate();
  }
}
