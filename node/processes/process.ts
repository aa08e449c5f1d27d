/** What tmuster needs to know of the processes in a pane. */
import type { Environment } from "../../shared/server/programs.ts";

export interface Process {
  pid: number;
  argv: string[];
  /** It gets what is typed into the pane. */
  foreground: boolean;
  startedAt: number;
  /** Its start in clock ticks since boot, where the system tells. */
  startTicks?: string;
}

export interface Processes {
  /** A pane's first process and its descendants on the same terminal, parents first. Daemons have left it. */
  inPane(pid: number): Promise<Process[]>;
  environment(pid: number): Promise<Environment>;
  openFiles(pid: number): Promise<string[]>;
}

/** A pane that runs a parallel build has more, but an agent is near the top. */
export const MAX_PROCESSES = 64;

export function parseEnvironment(pairs: string[]): Environment {
  return Object.fromEntries(
    pairs.flatMap((pair) => (/^\w+=/.test(pair) ? [pair.split(/=(.*)/s, 2)] : [])),
  ) as Environment;
}
