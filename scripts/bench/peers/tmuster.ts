/** The hub, spoken to as its dashboard speaks. */
import { urlOf } from "../../../shared/api/client.ts";
import { hubSockets } from "../../../shared/api/hub.ts";
import { nodeSockets } from "../../../shared/api/node.ts";
import type { EventFrame, ViewerFrame } from "../../../shared/model/frames.ts";
import { run } from "../../../shared/server/programs.ts";
import { EXECUTABLE, type World } from "../../../test/harness/world.ts";
import type { Endpoint } from "../client/connection.ts";
import type { Upstream } from "../client/slow-link.ts";
import { GRID, SHELL } from "../inputs/shells.ts";
import type { Lists, Peer, Terminals } from "./peer.ts";

/** As in web/features/terminal/stream.ts. */
const ACK_BYTES = 2048;
const ACK_MS = 50;

export function hubSocket(world: World, path: string): Endpoint {
  const { hostname, port } = new URL(world.url);
  return { host: hostname, port: Number(port), path, headers: { authorization: `Bearer ${world.token}` } };
}

export const hubPid = (world: World): number => world.process?.pid as number;

const speak: Terminals["speak"] = (socket) => {
  let bytes = 0;
  let timer: NodeJS.Timeout | undefined;
  const acknowledge = (): void => {
    clearTimeout(timer);
    socket.send(JSON.stringify({ type: "ack", bytes } satisfies ViewerFrame));
    [bytes, timer] = [0, undefined];
  };
  return {
    input: (text) => socket.send(Buffer.from(text)),
    output: (data, binary) => (binary ? data : undefined),
    consumed(more) {
      bytes += more;
      if (bytes >= ACK_BYTES) acknowledge();
      else timer ??= setTimeout(acknowledge, ACK_MS);
    },
  };
};

const apply: Lists["apply"] = (json, sessions) => {
  const frame = json as EventFrame;
  if (frame.type === "nodes") return;
  if (frame.type === "removed") return void sessions.delete(frame.id);
  if (frame.type === "snapshot") sessions.clear();
  for (const { id, name } of frame.type === "snapshot" ? frame.sessions : [frame.session]) sessions.set(id, name);
};

export const tmuster: Peer<Terminals & Lists> = {
  name: "tmuster",
  version: async (env) => (await run(process.execPath, [EXECUTABLE, "--version"], env)).trim(),
  async start(scope, world) {
    await world.startHub();
    scope.defer(() => world.stopHub());
    const terminal = hubSocket(world, urlOf(nodeSockets.terminal, { s: SHELL, follow: true, ...GRID }, "local"));
    const upstream = async (): Promise<Upstream> => ({ host: terminal.host, port: terminal.port });
    return { pid: hubPid(world), terminal, upstream, speak, events: hubSocket(world, hubSockets.events.path), apply };
  },
};
