/** Tells the log when sessions come, go and change status. What they say stays out of it. */
import type { Change } from "../../shared/model/frames.ts";
import type { Log } from "../../shared/server/log.ts";

export function storyteller(log: Log): (changes: Change[]) => void {
  const known = new Map<string, { name: string; standing: string }>();
  return (changes) => {
    for (const change of changes) {
      if (change.type === "removed") {
        log.info({ session: known.get(change.id)?.name, id: change.id }, "session ended");
        known.delete(change.id);
        continue;
      }
      const { id, name, agent, status, reason } = change.session;
      const [before, standing] = [known.get(id)?.standing, reason ?? status];
      known.set(id, { name, standing });
      if (before === undefined) log.info({ session: name, id, agent, status: standing }, "session found");
      else if (before !== standing)
        log[/error|limit/.test(standing) ? "warn" : "info"]({ session: name, id, status: standing }, "status changed");
    }
  };
}
