/** The node's changes, in order, kept until a hub has had time to fetch them. */
import type { Accept, Channel } from "../../shared/api/operation.ts";
import type { Change, OutboxFrame } from "../../shared/model/frames.ts";
import type { Session } from "../../shared/model/session.ts";
import type { Database } from "../../shared/server/database.ts";

const KEPT_CHANGES = 5000;

export class Outbox {
  readonly #readers = new Set<Channel>();
  readonly #store: (changes: Change[]) => { cursor: string; change: Change }[];

  constructor(
    private readonly db: Database,
    private readonly nodeId: string,
  ) {
    const insert = db.prepare("INSERT INTO outbox (change) VALUES (?)");
    const prune = db.prepare("DELETE FROM outbox WHERE seq <= ?");
    this.#store = db.transaction((changes: Change[]) =>
      changes.map((change) => {
        const seq = Number(insert.run(JSON.stringify(change)).lastInsertRowid);
        prune.run(seq - KEPT_CHANGES);
        return { cursor: `${nodeId}:${seq}`, change };
      }),
    );
  }

  add(changes: Change[]): void {
    const frame = JSON.stringify({ type: "changes", changes: this.#store(changes) } satisfies OutboxFrame);
    for (const reader of this.#readers) reader.send(frame);
  }

  /** A cursor from another state folder counts as none. */
  read(after: string | undefined, sessions: () => Session[]): Accept {
    return (channel) => {
      const [id, seq] = after?.split(":") ?? [];
      const changes = this.db
        .prepare<[number], { seq: number; change: string }>("SELECT seq, change FROM outbox WHERE seq > ? ORDER BY seq")
        .all(id === this.nodeId ? Number(seq) : 0)
        .map((row) => ({ cursor: `${this.nodeId}:${row.seq}`, change: JSON.parse(row.change) as Change }));
      const frames: OutboxFrame[] = [
        { type: "changes", changes },
        { type: "snapshot", sessions: sessions() },
      ];
      for (const frame of frames) channel.send(JSON.stringify(frame));
      this.#readers.add(channel);
      channel.onClose(() => this.#readers.delete(channel));
    };
  }
}
