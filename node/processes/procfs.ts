/** Processes on Linux, from /proc. A process can end between any two reads, and then reads as empty. */
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { uptime } from "node:os";
import { MAX_PROCESSES, parseEnvironment, type Process, type Processes } from "./process.ts";

/** USER_HZ, which is the same on every architecture that Node runs on. */
const MS_PER_TICK = 10;

function unlessGone<T>(read: () => T, empty: T): T {
  try {
    return read();
  } catch {
    return empty;
  }
}

const read = (path: string): string => unlessGone(() => readFileSync(`/proc/${path}`, "utf8"), "");
const list = (path: string): string[] => unlessGone(() => readdirSync(`/proc/${path}`), []);

export const procfs: Processes = {
  async inPane(root) {
    const bootedAt = Date.now() - uptime() * 1000;
    const found: Process[] = [];
    const queue = [root];
    for (const pid of queue) {
      const stat = read(`${pid}/stat`);
      const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      const [state, , group, session, , foregroundGroup] = fields;
      if (state === "Z" || Number(session) !== root) continue;
      found.push({
        pid,
        argv: read(`${pid}/cmdline`).split("\0").filter(Boolean),
        foreground: group === foregroundGroup,
        startedAt: bootedAt + Number(fields[19]) * MS_PER_TICK,
        startTicks: fields[19],
      });
      if (found.length === MAX_PROCESSES) break;
      // The main thread's only: shells and launchers fork there, and an agent has dozens of threads.
      queue.push(...read(`${pid}/task/${pid}/children`).split(" ").filter(Boolean).map(Number));
    }
    return found;
  },

  async environment(pid) {
    return parseEnvironment(read(`${pid}/environ`).split("\0"));
  },

  async openFiles(pid) {
    return list(`${pid}/fd`).map((fd) => unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`), ""));
  },
};
