/** agentboard, from the folder of its npm package for Linux. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { userInfo } from "node:os";
import { dirname, join, resolve } from "node:path";
import { launch, type Lists, type Peer, portOf } from "./peer.ts";

/** Also loopback. Given 127.0.0.1, agentboard listens on the machine's Tailscale address too, with no password. */
const HOST = "127.0.0.2";

interface Frame {
  type: string;
  sessions: { id: string; name: string }[];
}

/** Each change of the list comes as the whole list. */
const apply: Lists["apply"] = (json, sessions) => {
  const frame = json as Frame;
  if (frame.type !== "sessions") return;
  sessions.clear();
  for (const { id, name } of frame.sessions) sessions.set(id, name);
};

/** agentboard takes port 0 to mean its default. */
async function freePort(): Promise<number> {
  const server = createServer().listen(0, HOST);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export function agentboardIn(folder: string, ripgrep: string | undefined): Peer<Lists> {
  return {
    name: "agentboard",
    version: async () => JSON.parse(await readFile(resolve(folder, "package.json"), "utf8")).version,
    async start(scope, world) {
      assert(ripgrep, "agentboard needs ripgrep, and there is no rg on the PATH.");
      // It runs a plain `tmux`, which looks for its socket under the scratch machine's TMUX_TMPDIR.
      const sockets = join(world.root, `tmux-${userInfo().uid}`);
      mkdirSync(sockets, { recursive: true, mode: 0o700 });
      symlinkSync(world.socket, join(sockets, "default"));
      const pid = await launch(scope, world, resolve(folder, "bin/agentboard"), [], {
        PATH: `${world.env.PATH}:${dirname(ripgrep)}`,
        HOSTNAME: HOST,
        PORT: `${await freePort()}`,
        AGENTBOARD_STATIC_DIR: resolve(folder, "dist/client"),
      });
      return { pid, events: { host: HOST, port: await portOf(pid), path: "/ws" }, apply };
    },
  };
}
