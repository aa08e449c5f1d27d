/** Opens the tmux session that a detached hub or node runs in. */
import { createLog } from "../../shared/server/log.ts";
import type { Environment } from "../../shared/server/programs.ts";
import { launchEnvironment } from "../launch/environment.ts";
import { openPane, tmuxNameFor } from "./lifecycle.ts";
import { findTmux } from "./program.ts";
import { Tmux } from "./tmux.ts";

export { findTmux };

/** Resolves with its name, which is numbered if that of another state folder is there. It ends with its program. */
export async function openSystemSession(
  env: Environment,
  socket: string | undefined,
  role: string,
  argv: string[],
): Promise<string> {
  const silent = createLog(() => undefined, []);
  const tmux = new Tmux(await findTmux(env, socket), launchEnvironment(env), silent);
  try {
    await tmux.start();
    const name = tmuxNameFor(`tmuster-${role}`, new Set(await tmux.run(["list-sessions", "-F", "#{session_name}"])));
    await openPane(tmux, name, { cwd: "/", argv, env: {}, remain: false });
    return name;
  } finally {
    tmux.stop();
  }
}
