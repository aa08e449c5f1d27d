/** Reads the CLIs' own SQLite files while they are in use. */
import Sqlite from "better-sqlite3";
import { modifiedAt } from "./files.ts";
import type { Json } from "./json.ts";

/** Opening costs more than a query, and a working pane asks several times a second. */
const KEEP_OPEN_MS = 5000;
/** A reader waits only while the CLI recovers its log. */
const BUSY_MS = 100;

const connections = new Map<string, Sqlite.Database>();

function open(path: string): Sqlite.Database {
  const db = connections.get(path) ?? new Sqlite(path, { readonly: true, timeout: BUSY_MS });
  if (!connections.has(path)) setTimeout(() => connections.delete(path) && db.close(), KEEP_OPEN_MS).unref();
  connections.set(path, db);
  return db;
}

/** No rows if the file is absent, or its tables are not as we know them. */
export function query(path: string, sql: string, parameters: Json): Json[] {
  try {
    return modifiedAt(path) ? open(path).prepare<Json, Json>(sql).all(parameters) : [];
  } catch (error) {
    if (error instanceof Sqlite.SqliteError) return [];
    throw error;
  }
}
