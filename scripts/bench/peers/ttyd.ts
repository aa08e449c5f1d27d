/** ttyd, running `tmux attach`. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { run } from "../../../shared/server/programs.ts";
import { until } from "../../../test/harness/world.ts";
import type { Upstream } from "../client/slow-link.ts";
import { GRID, SHELL } from "../inputs/shells.ts";
import { launch, type Peer, portOf, type Terminals } from "./peer.ts";

/** The first byte of input and of output. */
const DATA = "0";

/** ttyd's page asks for a pause only when xterm is a megabyte behind, which it never is here. */
const speak: Terminals["speak"] = (socket) => {
  socket.on("open", () => socket.send(JSON.stringify({ AuthToken: "", columns: GRID.cols, rows: GRID.rows })));
  return {
    input: (text) => socket.send(Buffer.from(DATA + text)),
    output: (data) => (data.toString("latin1", 0, 1) === DATA ? data.subarray(1) : undefined),
  };
};

export function ttydAt(path: string): Peer<Terminals> {
  const program = resolve(path);
  return {
    name: "ttyd",
    version: async (env) => /\d[\d.]+/.exec(await run(program, ["--version"], env))?.[0] ?? "",
    async start(scope, world) {
      const attach = ["--writable", "--check-origin", "tmux", "-u", "-S", world.socket, "attach", "-t", SHELL];
      const pid = await launch(scope, world, program, ["--interface", "127.0.0.1", "--port", "0", ...attach]);
      // Linux lets a loopback connection buffer megabytes. ttyd would fill them, and look many times slower than on a
      // real link. A Unix socket stops being writable at about 50 KB, as TCP does on a link this slow.
      const upstream = async (): Promise<Upstream> => {
        const path = join(world.root, "ttyd.sock");
        if (!existsSync(path)) await launch(scope, world, program, ["--interface", path, ...attach]);
        await until(() => existsSync(path), "ttyd's socket");
        return { path };
      };
      const terminal = { host: "127.0.0.1", port: await portOf(pid), path: "/ws", protocol: "tty" };
      return { pid, terminal, upstream, speak };
    },
  };
}
