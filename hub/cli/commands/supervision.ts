/** The commands about a hub or node that runs on this machine: `status`, `stop` and `service uninstall`. */
import type { Command } from "commander";
import type { Role } from "../../../shared/server/contact.ts";
import { type Context, print, table } from "../print.ts";
import { awaitRun, currentRun, exitWords, lastRun, spanWords } from "../supervision/claim.ts";
import { superviseDetached } from "../supervision/detach.ts";
import { outputPath } from "../supervision/output.ts";
import { superviseService, uninstallService } from "../supervision/service.ts";
import { GRACE_MS } from "../supervision/supervisor.ts";

/** As `systemctl status` does. */
const NOT_RUNNING = 3;

const roleOf = ({ parent }: Command): Role => parent?.name() as Role;

function absence(role: Role, folder: string): string {
  const other = currentRun(folder)?.role;
  return `No ${role} is running from ${folder}.${other ? ` A ${other} is: see \`tmuster ${other} status\`.` : ""}`;
}

export async function status(context: Context, _: object, command: Command): Promise<void> {
  const [role, folder] = [roleOf(command), context.settings.stateFolder];
  const [run, last] = [currentRun(folder), lastRun(folder)].map((one) => (one?.role === role ? one : undefined));
  const { serving, mode, restarts } = run ?? {};
  const lastExit = last?.lastExit;
  const uptimeMs = serving && Date.now() - serving.since;
  const state = serving ? "running" : !run ? "stopped" : lastExit ? "restarting" : "starting";
  const supervisor = mode === "foreground" ? undefined : run?.pid;
  const output = last && last.mode !== "foreground" ? outputPath(folder, role) : undefined;
  const rows = Object.entries({
    Address: serving?.url,
    Pid: serving?.pid,
    Up: uptimeMs === undefined ? undefined : spanWords(uptimeMs),
    Supervisor: supervisor && `pid ${supervisor}`,
    Restarts: supervisor && restarts,
    "Last exit": lastExit && `${exitWords(lastExit)}, at ${new Date(lastExit.at).toLocaleString()}`,
    Output: output,
  }).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  const words = [run ? `The ${role} is ${state} (${mode}).` : absence(role, folder), table(rows)];
  print(
    context,
    { state, mode, url: serving?.url, pid: serving?.pid, uptimeMs, supervisor, restarts, lastExit, output },
    [...words, !serving && lastExit?.cause].filter(Boolean).join("\n"),
  );
  if (!serving) process.exitCode = NOT_RUNNING;
}

/** A service ends with code 0, which its manager does not restart. */
export async function stop(context: Context, _: object, command: Command): Promise<void> {
  const [role, folder] = [roleOf(command), context.settings.stateFolder];
  const run = currentRun(folder);
  if (run?.role !== role) return print(context, { stopped: false }, absence(role, folder));
  const end = (...signals: NodeJS.Signals[]): Promise<boolean> => {
    try {
      for (const signal of signals) process.kill(run.pid, signal);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
    }
    return awaitRun(folder, 2 * GRACE_MS, (now) => now?.pid !== run.pid);
  };
  if (!(await end("SIGTERM", "SIGCONT")) && !(await end("SIGKILL")))
    throw new Error(`The ${role} (pid ${run.pid}) does not end.`);
  const again = run.mode === "service" ? " It is still installed as a service, and starts at the next login." : "";
  print(context, { stopped: true }, `The ${role} has stopped. The agents run on.${again}`);
}

export async function uninstall(context: Context, typed: string | undefined): Promise<void> {
  const roles = (["hub", "node"] as const).filter((role) => role === (typed?.trim().toLowerCase() ?? role));
  if (roles.length === 0) throw new Error(`There is no service ${typed}. Name hub or node.`);
  const removed: string[] = [];
  for (const role of roles) {
    const path = await uninstallService(context.settings, role);
    if (path) removed.push(path);
  }
  const words = removed.length
    ? `Removed ${removed.join(" and ")}. The agents run on.`
    : "No such service is installed.";
  print(context, { removed }, words);
}

/** A service gives its role and arguments, and `--detach` the socket that these come by. */
export function supervise({ settings }: Context, job: string, args: string[]): Promise<void> {
  return job === "hub" || job === "node" ? superviseService(settings, job, args) : superviseDetached(job);
}
