/** What running a hub and running a node have in common. */
import type { Log } from "../../../shared/server/log.ts";

export function runUntilStopped(running: { log: Log; close(): void }): void {
  // The agents are in tmux and need nothing from us, so one failed job is no reason to drop every viewer.
  process.on("unhandledRejection", (err) => running.log.error({ err }, "a background job failed"));
  process.on("uncaughtExceptionMonitor", (err) => running.log.error({ err }, "crashed"));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => {
      running.close();
      process.exit();
    });
  }
}
