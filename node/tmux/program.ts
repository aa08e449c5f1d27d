/** Where tmux and its socket are. */
import { join } from "node:path";
import { type Environment, findProgram, run } from "../../shared/server/programs.ts";

/** Client flags (`ignore-size`, `active-pane`) and format subscriptions arrived in 3.2. */
const OLDEST = { major: 3, minor: 2 };
const REMEDY = "Install tmux 3.2 or newer: `sudo apt install tmux` or `brew install tmux`.";

export interface TmuxProgram {
  path: string;
  version: string;
  socket: string;
}

/** The server that a plain `tmux` would reach from this environment. */
function usersSocket(env: Environment): string {
  return env.TMUX?.split(",")[0] || join(env.TMUX_TMPDIR || "/tmp", `tmux-${process.getuid?.()}`, "default");
}

export async function findTmux(env: Environment, socket = usersSocket(env)): Promise<TmuxProgram> {
  const path = findProgram("tmux", env.PATH);
  if (!path) throw new Error(`tmux is not on the PATH. ${REMEDY}`);
  const version = (await run(path, ["-V"], env)).trim();
  const [major = Infinity, minor = 0] = /(\d+)\.(\d+)/.exec(version)?.slice(1).map(Number) ?? [];
  if (major < OLDEST.major || (major === OLDEST.major && minor < OLDEST.minor)) {
    throw new Error(`${version} is too old. ${REMEDY}`);
  }
  return { path, version, socket };
}

/**
 * A server that is born in a systemd unit's cgroup is killed with that unit, so there it gets a scope of its own.
 * A system unit may have no user manager to ask.
 */
export async function runApart(path: string, args: string[], env: Environment): Promise<string> {
  const scoper = env.INVOCATION_ID && findProgram("systemd-run", env.PATH);
  if (!scoper) return run(path, args, env);
  const scope = ["--user", "--scope", "--quiet", "--collect", "--description=tmux server", "--"];
  return run(scoper, [...scope, path, ...args], env).catch(() => run(path, args, env));
}
