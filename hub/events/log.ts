/** The fleet's one log of changes, and the sessions that it leaves each node with. */
import type { Change } from "../../shared/model/frames.ts";
import type { Session } from "../../shared/model/session.ts";
import type { Database } from "../../shared/server/database.ts";

const KEPT_EVENTS = 50_000;
const PAGE_EVENTS = 1000;

export class EventLog {
  /** The changes and the node's cursor are stored together, so none is lost or stored twice. */
  readonly append: (node: string, changes: Change[], cursor: string | undefined) => void;

  constructor(private readonly db: Database) {
    const insert = db.prepare("INSERT INTO events (at, change) VALUES (?, ?)");
    const prune = db.prepare("DELETE FROM events WHERE seq <= ?");
    const advance = db.prepare("INSERT OR REPLACE INTO cursors VALUES (?, ?)");
    const keep = db.prepare("INSERT OR REPLACE INTO sessions VALUES (?, ?, ?)");
    const drop = db.prepare("DELETE FROM sessions WHERE node = ? AND id = ?");
    this.append = db.transaction((node: string, changes: Change[], cursor: string | undefined) => {
      for (const change of changes) {
        prune.run(Number(insert.run(Date.now(), JSON.stringify(change)).lastInsertRowid) - KEPT_EVENTS);
        if (change.type === "session") keep.run(node, change.session.id, JSON.stringify(change.session));
        else drop.run(node, change.id);
      }
      if (cursor) advance.run(node, cursor);
    });
  }

  cursorOf(node: string): string | undefined {
    return this.db.prepare("SELECT cursor FROM cursors WHERE node = ?").pluck().get(node) as string | undefined;
  }

  sessionsOf(node: string): Session[] {
    const rows = this.db.prepare<[string], string>("SELECT session FROM sessions WHERE node = ?").pluck().all(node);
    return rows.map((session) => JSON.parse(session) as Session);
  }

  forget(node: string): void {
    for (const table of ["cursors", "sessions"]) this.db.prepare(`DELETE FROM ${table} WHERE node = ?`).run(node);
  }

  after(seq: number): { seq: number; at: number; change: Change }[] {
    return this.db
      .prepare<[number, number], { seq: number; at: number; change: string }>(
        "SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT ?",
      )
      .all(seq, PAGE_EVENTS)
      .map((event) => ({ ...event, change: JSON.parse(event.change) as Change }));
  }
}
