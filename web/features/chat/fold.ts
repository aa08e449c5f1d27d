/** Gathers each run of tool calls and reasoning into one row. */
import type { Entry } from "../../../shared/model/entry.ts";

export interface Run {
  kind: "run";
  id: string;
  entries: Entry[];
  /** Part of the turn that is still going on. */
  live: boolean;
  ms?: number;
}

function isWork(entry: Entry): boolean {
  return entry.kind === "tool" || entry.kind === "reasoning" || (entry.kind === "plan" && entry.steps !== undefined);
}

export function fold(entries: Entry[], working: boolean): (Entry | Run)[] {
  const turnStart = entries.findLastIndex((entry) => entry.kind === "user" && !entry.queued);
  const rows: (Entry | Run)[] = [];
  for (const [index, entry] of entries.entries()) {
    if (!isWork(entry)) {
      rows.push(entry);
      continue;
    }
    let run = rows.at(-1);
    if (run?.kind !== "run")
      rows.push((run = { kind: "run", id: entry.id, entries: [], live: working && index > turnStart }));
    run.entries.push(entry);
    // The last tool ran until the agent spoke again. The time until the user did is not work.
    const next = entries[index + 1];
    const [start, end] = [run.entries[0]?.at, next?.kind === "assistant" ? next.at : entry.at];
    run.ms = start !== undefined && end !== undefined ? end - start : undefined;
  }
  return rows;
}
