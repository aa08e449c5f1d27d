/** Who runs from a state folder. The system drops a lock with its process, so the pid beside a held one is never stale. */
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import type { Role } from "../../../shared/server/contact.ts";
import { makeStateFolder, writeSecretFile } from "../../../shared/server/secrets.ts";

/** Outlasts the read with which `status` tries the lock. */
const LOCK_WAIT_MS = 200;
const POLL_MS = 25;

export interface Exit {
  at: number;
  upMs: number;
  code?: number;
  signal?: string;
  /** Its own last word, if it could not start. */
  cause?: string;
}

export interface Run {
  role: Role;
  mode: "foreground" | "detached" | "service";
  /** Of the process that holds the claim, which is the supervisor if there is one. */
  pid: number;
  /** Absent while it starts, and between restarts. */
  serving?: { url: string; pid: number; since: number };
  restarts: number;
  lastExit?: Exit;
}

const lockPath = (folder: string): string => join(folder, "run.lock");
const runPath = (folder: string): string => join(folder, "run.json");
const isBusy = (error: unknown): boolean => error instanceof Sqlite.SqliteError && error.code === "SQLITE_BUSY";

export function inUse(folder: string): Error {
  const role = lastRun(folder)?.role ?? "hub";
  return new Error(
    `Cannot use ${folder}: another tmuster is using it. Run \`tmuster ${role} stop\`, or set TMUSTER_STATE_DIR.`,
  );
}

/** Holds the folder until this process ends. The returned function changes what `status` is told. */
export function claim(folder: string, role: Role, mode: Run["mode"]): (changes: Partial<Run>) => void {
  makeStateFolder(folder);
  let run: Run = { role, mode, pid: process.pid, restarts: 0 };
  const note = (changes: Partial<Run>): void =>
    writeSecretFile(runPath(folder), JSON.stringify((run = { ...run, ...changes })));
  appendFileSync(lockPath(folder), "", { mode: 0o600 });
  const lock = new Sqlite(lockPath(folder), { timeout: LOCK_WAIT_MS });
  try {
    lock.pragma("journal_mode = MEMORY");
    // This keeps out other claims. Readers find the lock held only from the commit on, when our pid is written.
    lock.exec("BEGIN IMMEDIATE");
    note({});
    lock.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA user_version = 1; COMMIT");
  } catch (error) {
    throw isBusy(error) ? inUse(folder) : error;
  }
  // The listener keeps the lock from the garbage collector, which would release it.
  process.once("exit", () => lock);
  return note;
}

export function lastRun(folder: string): Run | undefined {
  try {
    return JSON.parse(readFileSync(runPath(folder), "utf8")) as Run;
  } catch {
    return undefined;
  }
}

export function currentRun(folder: string): Run | undefined {
  if (!existsSync(lockPath(folder))) return undefined;
  const lock = new Sqlite(lockPath(folder), { timeout: 0, readonly: true });
  try {
    lock.pragma("user_version");
    return undefined;
  } catch (error) {
    if (isBusy(error)) return lastRun(folder);
    throw error;
  } finally {
    lock.close();
  }
}

/** Resolves with false if the time runs out first. */
export async function awaitRun(
  folder: string,
  limit: number,
  wanted: (run: Run | undefined) => unknown,
): Promise<boolean> {
  for (const deadline = Date.now() + limit; Date.now() < deadline; await sleep(POLL_MS))
    if (wanted(currentRun(folder))) return true;
  return false;
}

export function spanWords(ms: number): string {
  const units = { d: 86_400_000, h: 3_600_000, min: 60_000 };
  const [unit, size] = Object.entries(units).find(([, length]) => ms >= 2 * length) ?? ["s", 1000];
  return `${Math.floor(ms / size)} ${unit}`;
}

export function exitWords({ code, signal, upMs }: Exit): string {
  return `${signal ? `signal ${signal}` : `code ${code}`} after ${spanWords(upMs)}`;
}
