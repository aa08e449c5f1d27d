/** A TCP proxy on loopback that behaves like a poor mobile link: 1 Mbit/s down, and 50 ms there and back. */
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { Scope } from "../scope.ts";

export const ROUND_TRIP_MS = 50;
const BYTES_PER_MS = 125;
const QUEUE_BYTES = 16 * 1024;
const SEGMENT_BYTES = 1460;

export interface Address {
  host: string;
  port: number;
}

export type Upstream = Address | { path: string };

/** Writes each piece when it is due, in order. */
function delayLine(to: Socket, written?: () => void): (piece: Buffer, due: number) => void {
  const line: { piece: Buffer; due: number }[] = [];
  const drain = (): void => {
    for (let first; (first = line[0]) && first.due <= performance.now(); line.shift()) to.write(first.piece);
    if (line[0]) setTimeout(drain, line[0].due - performance.now());
    written?.();
  };
  return (piece, due) => {
    if (line.push({ piece, due }) === 1) setTimeout(drain, due - performance.now());
  };
}

function relay(client: Socket, target: Upstream): void {
  /** When all that is queued will have been sent. */
  let freeAt = 0;
  const hasRoom = (): boolean => (freeAt - performance.now()) * BYTES_PER_MS < QUEUE_BYTES;
  const down = delayLine(client, () => hasRoom() && server.resume());
  const take = (length: number, buffer: Uint8Array): boolean => {
    freeAt = Math.max(freeAt, performance.now()) + length / BYTES_PER_MS;
    down(Buffer.from(buffer.subarray(0, length)), freeAt + ROUND_TRIP_MS / 2);
    return hasRoom();
  };
  const onread = { buffer: Buffer.alloc(SEGMENT_BYTES), callback: take };
  const server: Socket = connect({ ...target, noDelay: true, onread });
  const up = delayLine(server);
  client.on("data", (piece: Buffer) => up(piece, performance.now() + ROUND_TRIP_MS / 2));
  const end = (): void => [client, server].forEach((socket) => socket.destroy());
  for (const socket of [client, server]) socket.on("error", end).on("close", end);
}

export async function slowLink(scope: Scope, target: Upstream): Promise<Address> {
  const proxy = createServer({ noDelay: true }, (client) => relay(client, target));
  scope.defer(() => proxy.close());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return { host: "127.0.0.1", port: (proxy.address() as AddressInfo).port };
}
