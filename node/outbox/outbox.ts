/** The node's changes and its log, each in order, kept until a hub has had time to fetch them. */
import type { Accept, Channel } from "../../shared/api/operation.ts";
import type { Change, OutboxFrame } from "../../shared/model/frames.ts";
import type { LogRecord, OutboxRecord } from "../../shared/model/log.ts";
import type { Session } from "../../shared/model/session.ts";
import type { Database } from "../../shared/server/database.ts";

/** Apart, so that a burst of changes pushes no error out. */
const KEPT = { changes: 5000, logs: 10_000 };
const FRAME_ITEMS = 200;

class Numbered<Item> {
  readonly add: (items: Item[]) => [cursor: string, Item][];

  constructor(
    private readonly db: Database,
    private readonly table: keyof typeof KEPT,
    private readonly nodeId: string,
  ) {
    const insert = db.prepare(`INSERT INTO ${table} (item) VALUES (?)`);
    const prune = db.prepare(`DELETE FROM ${table} WHERE seq <= ?`);
    this.add = db.transaction((items: Item[]) =>
      items.map((item): [string, Item] => {
        const seq = Number(insert.run(JSON.stringify(item)).lastInsertRowid);
        prune.run(seq - KEPT[table]);
        return [`${nodeId}:${seq}`, item];
      }),
    );
  }

  /** A cursor from another state folder counts as none. */
  *pagesAfter(cursor: string | undefined, size = FRAME_ITEMS): Generator<[cursor: string, Item][]> {
    const [id, seq] = cursor?.split(":") ?? [];
    const select = this.db.prepare<[number, number], { seq: number; item: string }>(
      `SELECT seq, item FROM ${this.table} WHERE seq > ? ORDER BY seq LIMIT ?`,
    );
    let rows = select.all((id === this.nodeId && Number(seq)) || 0, size);
    for (; rows.length > 0; rows = select.all(rows.at(-1)?.seq ?? 0, size))
      yield rows.map((row) => [`${this.nodeId}:${row.seq}`, JSON.parse(row.item) as Item]);
  }
}

const withCursors = (page: [string, LogRecord][]): OutboxRecord[] => page.map(([cursor, one]) => ({ ...one, cursor }));
const logsFrame = (page: [string, LogRecord][]): OutboxFrame => ({ type: "logs", records: withCursors(page) });
const changesFrame = (page: [string, Change][]): OutboxFrame => ({
  type: "changes",
  changes: page.map(([cursor, change]) => ({ cursor, change })),
});

export class Outbox {
  readonly #readers = new Set<Channel>();
  readonly #changes: Numbered<Change>;
  readonly #logs: Numbered<LogRecord>;
  #lost = 0;

  constructor(db: Database, nodeId: string) {
    this.#changes = new Numbered(db, "changes", nodeId);
    this.#logs = new Numbered(db, "logs", nodeId);
  }

  add(changes: Change[]): void {
    this.#tell(changesFrame(this.#changes.add(changes)));
  }

  log(record: LogRecord): void {
    this.#tell(logsFrame(this.#logs.add([record])));
  }

  /** Only the latest count matters, so none is stored. */
  setLost(count: number): void {
    this.#lost = count;
    this.#tell({ type: "lost", count });
  }

  records(after: string | undefined, limit: number): OutboxRecord[] {
    const [page = []] = this.#logs.pagesAfter(after, limit);
    return withCursors(page);
  }

  read(cursors: { after?: string; logsAfter?: string }, sessions: () => Session[]): Accept {
    return (channel) => {
      const send = (frame: OutboxFrame): void => channel.send(JSON.stringify(frame));
      // Listing can publish changes, which must be part of what is caught up on.
      const snapshot = sessions();
      for (const page of this.#logs.pagesAfter(cursors.logsAfter)) send(logsFrame(page));
      for (const page of this.#changes.pagesAfter(cursors.after)) send(changesFrame(page));
      this.#readers.add(channel);
      channel.onClose(() => this.#readers.delete(channel));
      if (this.#lost) send({ type: "lost", count: this.#lost });
      send({ type: "snapshot", sessions: snapshot });
    };
  }

  #tell(frame: OutboxFrame): void {
    const json = JSON.stringify(frame);
    for (const reader of this.#readers) reader.send(json);
  }
}
