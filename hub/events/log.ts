/** The fleet's one log of changes. Everything that reacts to sessions reads it. */
import { EventEmitter } from "node:events";
import type { Change } from "../../shared/model/frames.ts";
import type { Database } from "../../shared/server/database.ts";

const KEPT_EVENTS = 50_000;
const PAGE_EVENTS = 1000;

/** Emits each `change` once it is stored. */
export class EventLog extends EventEmitter<{ change: [Change] }> {
  readonly #store: (node: string, changes: Change[], cursor: string | undefined) => void;

  constructor(private readonly db: Database) {
    super();
    const insert = db.prepare("INSERT INTO events (at, change) VALUES (?, ?)");
    const prune = db.prepare("DELETE FROM events WHERE seq <= ?");
    const advance = db.prepare("INSERT OR REPLACE INTO cursors VALUES (?, ?)");
    this.#store = db.transaction((node: string, changes: Change[], cursor: string | undefined) => {
      for (const change of changes)
        prune.run(Number(insert.run(Date.now(), JSON.stringify(change)).lastInsertRowid) - KEPT_EVENTS);
      if (cursor) advance.run(node, cursor);
    });
  }

  /** The changes and the node's cursor are stored together, so none is lost or stored twice. */
  append(node: string, changes: Change[], cursor?: string): void {
    this.#store(node, changes, cursor);
    for (const change of changes) this.emit("change", change);
  }

  cursorOf(node: string): string | undefined {
    return this.db.prepare("SELECT cursor FROM cursors WHERE node = ?").pluck().get(node) as string | undefined;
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
