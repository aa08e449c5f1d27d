/** What a process costs and where it listens, from Linux's /proc. */
import { readdirSync, readFileSync } from "node:fs";
import { procfs } from "../../node/processes/procfs.ts";

const MS_PER_TICK = 10;
const LISTENING = "0A";

/** A short-lived child can end between any two reads, and then counts as nothing. */
function unlessGone<T>(read: () => T, empty: T): T {
  try {
    return read();
  } catch (error) {
    if (/^(ENOENT|ESRCH)$/.test((error as NodeJS.ErrnoException).code ?? "")) return empty;
    throw error;
  }
}

const read = (path: string): string => unlessGone(() => readFileSync(`/proc/${path}`, "utf8"), "");

export const sum = (values: number[]): number => values.reduce((all, one) => all + one, 0);

/** The process and all its living descendants. */
export function family(pid: number): number[] {
  const threads = unlessGone(() => readdirSync(`/proc/${pid}/task`), []);
  const children = threads.flatMap((thread) => read(`${pid}/task/${thread}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.map(Number).flatMap(family)];
}

/** User and system time in ms, with that of the children it has reaped. */
export function cpuTime(pid: number): number {
  const stat = read(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return sum(fields.slice(11, 15).map(Number)) * MS_PER_TICK;
}

/** Resident memory in MB: now, or at its peak. */
export function memory(pid: number, field: "VmRSS" | "VmHWM" = "VmRSS"): number {
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(read(`${pid}/status`))?.[1] ?? 0) / 1024;
}

/** The TCP ports that the process listens on. */
export async function listeners(pid: number): Promise<{ port: number; loopback: boolean }[]> {
  const files = await procfs.openFiles(pid);
  return `${read("net/tcp")}${read("net/tcp6")}`
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter((row) => row[3] === LISTENING && files.includes(`socket:[${row[9]}]`))
    .map(([, local = ""]) => ({ port: parseInt(local.slice(-4), 16), loopback: /^\w{6}7F:/.test(local) }));
}
