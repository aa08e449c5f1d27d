/** Codex's own index of threads, opened read-only. */
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { namesIn } from "../files.ts";
import { object, string } from "../json.ts";

/** Opening costs more than a query, and a working pane asks several times a second. */
const KEEP_OPEN_MS = 5000;

export interface Thread {
  id: string;
  /** A rewind moves it to a new file. */
  path?: string;
  cwd?: string;
  name?: string;
  preview?: string;
  subagent?: boolean;
}

const connections = new Map<string, Sqlite.Database>();

function open(home: string): Sqlite.Database | undefined {
  const known = connections.get(home);
  if (known) return known;
  const versions = namesIn(home).flatMap((name) => /^state_(\d+)\.sqlite$/.exec(name)?.[1] ?? []);
  if (versions.length === 0) return undefined;
  const db = new Sqlite(join(home, `state_${Math.max(...versions.map(Number))}.sqlite`), {
    readonly: true,
    timeout: 0,
  });
  connections.set(home, db);
  setTimeout(() => connections.delete(home) && db.close(), KEEP_OPEN_MS).unref();
  return db;
}

/** `id` may be the start of one. A thread enters the index at its first prompt, and older versions have no index. */
export function findThread(home: string, id: string): Thread | undefined {
  let row;
  try {
    row = object(open(home)?.prepare("SELECT * FROM threads WHERE id >= ? AND id < ?").get(id, `${id}~`));
  } catch (error) {
    if (error instanceof Sqlite.SqliteError) return undefined;
    throw error;
  }
  if (typeof row.id !== "string") return undefined;
  return {
    id: row.id,
    path: string(row.rollout_path),
    cwd: string(row.cwd),
    name: string(row.name) || undefined,
    preview: string(row.preview) || undefined,
    subagent: string(row.source)?.includes("subagent"),
  };
}
