/** The node API over a line, derived from the tables. */
import { on, once } from "node:events";
import type { Socket } from "node:net";
import { WebSocket } from "ws";
import { requestOf, urlOf } from "../../shared/api/client.ts";
import { ACTOR_HEADER } from "../../shared/api/door.ts";
import { ApiError, CLOSE_BAD_FRAME, CLOSE_SESSION_GONE } from "../../shared/api/error.ts";
import { type NodeApi, nodeOperations, nodeSockets } from "../../shared/api/node.ts";
import type { Accept, Operation } from "../../shared/api/operation.ts";
import { IMAGE_TYPE } from "../../shared/model/limits.ts";
import type { Actor } from "../../shared/model/prompt.ts";
import { Receipt } from "../../shared/model/session.ts";
import { DEFLATE_BYTES } from "../../shared/server/sockets.ts";
import { type Line, REPLY_BYTES } from "./line.ts";
import { badReply, lost } from "./problems.ts";

/** Past the longest that a node waits for a send's receipt. */
const ANSWER_MS = 45_000;
const SMALL_REPLY_BYTES = 16 * 1024 * 1024;
const PING_MS = 10_000;
const CATCH_UP_MS = 1000;
const CLOSE_LINK_LOST = 1012;
/** These hold a transcript's records or a pane's history. */
const LARGE: Operation[] = [nodeOperations.chat, nodeOperations.entry, nodeOperations.image, nodeOperations.output];

/** The reply is not yet checked against its schema. */
export async function call(line: Line, operation: Operation, input: object, actor?: Actor): Promise<unknown> {
  const { type, bytes } = await line.ask({
    ...requestOf(operation, { ...input }),
    headers: actor && { [ACTOR_HEADER]: encodeURIComponent(JSON.stringify(actor)) },
    ms: ANSWER_MS,
    bytes: LARGE.includes(operation) ? REPLY_BYTES : SMALL_REPLY_BYTES,
  });
  if (operation.output === "image") {
    // The hub serves it from its own origin.
    if (!IMAGE_TYPE.test(type)) throw badReply("is not an image");
    return { type, bytes };
  }
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw badReply("is not JSON");
  }
}

/** A link can die without a word while new connections still work. */
function watchOver(socket: WebSocket, wire: Socket): void {
  let heard = -1;
  const pinging = setInterval(() => {
    if (wire.bytesRead === heard) return socket.terminate();
    heard = wire.bytesRead;
    socket.ping();
  }, PING_MS);
  socket.on("close", () => clearInterval(pinging));
}

/** A pong comes after all that the node has sent before it. */
async function catchUp(socket: WebSocket | undefined): Promise<void> {
  if (socket?.readyState !== WebSocket.OPEN) return;
  const mark = crypto.randomUUID();
  socket.ping(mark);
  for await (const [echo] of on(socket, "pong", { signal: AbortSignal.timeout(CATCH_UP_MS) }))
    if (String(echo) === mark) return;
}

async function relay(line: Line, path: string, opening?: (socket: WebSocket) => void): Promise<Accept> {
  const options = { agent: line, headers: line.headers, maxPayload: REPLY_BYTES, handshakeTimeout: ANSWER_MS };
  const socket = new WebSocket(line.urlFor(path), options);
  opening?.(socket);
  let failure: unknown;
  socket.on("error", (error) => (failure ??= error));
  socket.on("upgrade", (reply) => watchOver(socket, reply.socket));
  socket.on("unexpected-response", (_, reply) => {
    const keep = (error: unknown): void => {
      failure = error;
      socket.terminate();
    };
    line.errorIn(reply).then(keep, keep);
  });
  // Frames wait until there is someone to take them.
  socket.on("open", () => socket.pause());
  await once(socket, "open").catch(() => {
    throw failure instanceof ApiError ? failure : lost(line.to.url);
  });

  // The caller may have left meanwhile.
  const unclaimed = setTimeout(() => socket.terminate(), PING_MS);
  return (channel) => {
    clearTimeout(unclaimed);
    const ended = (code: number, reason: string): void => {
      if (code === CLOSE_SESSION_GONE || code === CLOSE_BAD_FRAME || code === 1000) channel.close(code, reason);
      else
        channel.close(
          CLOSE_LINK_LOST,
          failure instanceof RangeError
            ? "The node sent a malformed or oversized frame."
            : "The link to the node was lost.",
        );
    };
    if (socket.readyState !== socket.OPEN) return ended(CLOSE_LINK_LOST, "");
    socket.on("message", (data: Buffer, binary) => channel.send(binary ? data : data.toString()));
    socket.on("close", (code, reason) => ended(code, reason.toString()));
    channel.onMessage((data) => {
      if (socket.bufferedAmount > SMALL_REPLY_BYTES) socket.terminate();
      else socket.send(data, { compress: data.length >= DEFLATE_BYTES });
    });
    channel.onClose(() => socket.close());
    socket.resume();
  };
}

export function remoteNode(line: Line): NodeApi {
  let outbox: WebSocket | undefined;
  const operations = Object.entries<Operation>(nodeOperations).map(([name, operation]) => [
    name,
    async (input: object, actor: Actor) => {
      const reply = await call(line, operation, input, actor);
      // A script that starts, renames or stops a session finds it so in the hub's list. A receipt speaks for itself.
      if (operation.method !== "GET" && operation.output !== Receipt) await catchUp(outbox).catch(() => undefined);
      return reply;
    },
  ]);
  const sockets = Object.entries(nodeSockets).map(([name, route]) => [
    name,
    (input: Record<string, unknown>) =>
      relay(line, urlOf(route, input), route === nodeSockets.outbox ? (socket) => (outbox = socket) : undefined),
  ]);
  return {
    operations: Object.fromEntries(operations) as NodeApi["operations"],
    sockets: Object.fromEntries(sockets) as NodeApi["sockets"],
  };
}
