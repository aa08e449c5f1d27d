/** Opens a state file and brings it to the current version. */
import { closeSync, openSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { messageOf } from "../api/error.ts";

export type Database = Sqlite.Database;

/** `migrations[n]` takes version n to n + 1. Released ones are never edited. */
export function openDatabase(path: string, migrations: readonly string[]): Database {
  closeSync(openSync(path, "a", 0o600));
  const db = new Sqlite(path, { timeout: 0 });
  try {
    // The lock lasts as long as the process, which keeps a second one out of the state folder.
    db.pragma("locking_mode = EXCLUSIVE");
    db.pragma("journal_mode = WAL");
    // With WAL, a commit survives the process being killed, and does not wait for the disk.
    db.pragma("synchronous = NORMAL");
    // Deleted rows have held credentials and messages.
    db.pragma("secure_delete = ON");
    db.transaction(() => {
      const version = db.pragma("user_version", { simple: true }) as number;
      if (version > migrations.length) throw new Error("it was written by a newer tmuster");
      for (const migration of migrations.slice(version)) db.exec(migration);
      db.pragma(`user_version = ${migrations.length}`);
    }).exclusive();
    return db;
  } catch (error) {
    db.close();
    const busy = error instanceof Sqlite.SqliteError && error.code === "SQLITE_BUSY";
    const cause = busy ? "another tmuster is using it. Stop that one, or set TMUSTER_STATE_DIR" : messageOf(error);
    throw new Error(`Cannot open ${path}: ${cause}.`, { cause: error });
  }
}
