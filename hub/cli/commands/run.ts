/** What running a hub and running a node have in common. */
import type { Role } from "../../../shared/server/contact.ts";
import type { Log } from "../../../shared/server/log.ts";
import type { Context } from "../print.ts";
import { claim, currentRun, exitWords } from "../supervision/claim.ts";
import { STOP_SIGNALS } from "../supervision/supervisor.ts";

export interface RunOptions {
  host: string;
  port: number;
  detach?: boolean;
  /** Set by `service install`. */
  service?: boolean;
  /** It is a supervisor's child, and prints nothing, since its output is recorded. */
  supervised?: boolean;
}

/** What to print of a start in the background. */
export interface Background {
  url: string;
  facts: object;
  words: string;
}

export async function runUntilStopped<Running extends { url: string; log: Log; close(): void }>(
  { settings }: Context,
  role: Role,
  { supervised }: RunOptions,
  start: () => Promise<Running>,
): Promise<Running> {
  const note = supervised ? undefined : claim(settings.stateFolder, role, "foreground");
  let close = (): void => undefined;
  const stop = (): void => {
    close();
    process.exit();
  };
  if (supervised) {
    // The channel closes however the supervisor ends.
    if (!process.connected) stop();
    process.once("disconnect", stop);
  }
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  const running = await start();
  close = () => running.close();
  const lastExit = supervised && currentRun(settings.stateFolder)?.lastExit;
  if (lastExit) running.log.warn({ exit: exitWords(lastExit) }, `${role} restarted by its supervisor`);
  // The agents are in tmux and need nothing from us, so one failed job is no reason to drop every viewer.
  process.on("unhandledRejection", (err) => running.log.error({ err }, "a background job failed"));
  process.on("uncaughtExceptionMonitor", (err) => running.log.error({ err }, "crashed"));
  if (note) note({ serving: { url: running.url, pid: process.pid, since: Date.now() } });
  else process.send?.({ url: running.url });
  return running;
}

/** Starts it under a supervisor if the options ask for that. `more` is its own arguments. */
export async function runInBackground(
  { settings }: Context,
  role: Role,
  { host, port, detach, service }: RunOptions,
  more: string[],
): Promise<Background | undefined> {
  if (!detach && !service) return undefined;
  const args = [`--host=${host}`, `--port=${port}`, ...more];
  const how = `\`tmuster ${role} status\` tells how it is, and \`tmuster ${role} stop\` ends it.`;
  const url = (): string => currentRun(settings.stateFolder)?.serving?.url ?? "";
  if (service) {
    const { name, path, advice } = await (
      await import("../supervision/service.ts")
    ).installService(settings, role, args);
    return { url: url(), facts: { service: name, path }, words: `Installed ${path}. ${advice} ${how}` };
  }
  const session = await (await import("../supervision/detach.ts")).detach(settings, role, args);
  return { url: url(), facts: { session }, words: `It runs in the tmux session ${session}. ${how}` };
}
