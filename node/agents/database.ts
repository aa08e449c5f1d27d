/** Reads the CLIs' own SQLite files while they are in use. */
import Sqlite from "better-sqlite3";
import { ApiError } from "../../shared/api/error.ts";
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

/** Whether a query failed only because the CLI had its file locked. */
export const isBusy = (error: unknown): boolean => error instanceof ApiError && error.code === "database_busy";

/** No rows if the file is absent, or its tables are not as we know them. A locked one throws, since it may have rows. */
export function query(path: string, sql: string, parameters: Json): Json[] {
  try {
    return modifiedAt(path) ? open(path).prepare<Json, Json>(sql).all(parameters) : [];
  } catch (error) {
    if (!(error instanceof Sqlite.SqliteError)) throw error;
    if (/^SQLITE_(BUSY|LOCKED|PROTOCOL|READONLY_RECOVERY)/.test(error.code))
      throw new ApiError(503, "database_busy", `The agent has ${path} locked. Try again.`);
    return [];
  }
}
