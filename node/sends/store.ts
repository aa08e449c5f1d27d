/** The send queue and its receipts, on disk. */
import { randomUUID } from "node:crypto";
import type { Receipt } from "../../shared/model/session.ts";
import type { Database } from "../../shared/server/database.ts";
import type { Addressee } from "./gate.ts";

/** A key is remembered for this many later sends. */
const KEPT_SENDS = 20_000;
/** The reason of a send that a crash met, until its pane has been looked at. */
export const CUT_SHORT = "tmuster stopped while sending it.";

export interface Send extends Addressee {
  seq: number;
  id: string;
  session: string;
  /** Dropped once it is delivered or dismissed. */
  text: string | null;
  digest: string;
  pasted: number;
  /** `sending` is stored before anything reaches the pane, so that a crash can never lead to a second try. */
  state: Receipt["state"] | "sending";
  reason: string | null;
  sentAt: number | null;
}

export type Pending = Omit<Send, "text"> & { start: string };

export function receiptOf({ id, state, reason }: Omit<Send, "text">): Receipt {
  return { id, state: state === "sending" ? "queued" : state, ...(reason && { reason }) };
}

export function detailOf(send: Send): Receipt & { text?: string } {
  return { ...receiptOf(send), text: send.text ?? undefined };
}

export class SendStore {
  /** Every look at a pane asks for these. */
  readonly #pending = new Map<string, Pending[]>();

  constructor(private readonly db: Database) {
    db.prepare("UPDATE sends SET state = 'unconfirmed', reason = ? WHERE state = 'sending'").run(CUT_SHORT);
    const sessions = db.prepare("SELECT DISTINCT session FROM sends WHERE text IS NOT NULL").pluck().all() as string[];
    for (const session of sessions) this.#reload(session);
  }

  add(send: Addressee & Pick<Send, "session" | "text" | "digest" | "pasted">, key: string | undefined): string {
    const id = randomUUID();
    const { lastInsertRowid } = this.db
      .prepare(
        `INSERT INTO sends (id, session, agent, pid, conversation, key, text, digest, pasted, state)
         VALUES (@id, @session, @agent, @pid, @conversation, @key, @text, @digest, @pasted, 'queued')`,
      )
      .run({ ...send, id, key: key ?? null });
    const forget = "DELETE FROM sends WHERE seq = ? AND state != 'queued' RETURNING session";
    const forgotten = this.db
      .prepare(forget)
      .pluck()
      .get(Number(lastInsertRowid) - KEPT_SENDS) as string | undefined;
    if (forgotten) this.#reload(forgotten);
    this.#reload(send.session);
    return id;
  }

  get(id: string): Send | undefined {
    return this.db.prepare<[string], Send>("SELECT * FROM sends WHERE id = ?").get(id);
  }

  byKey(session: string, key: string): Send | undefined {
    return this.db
      .prepare<[string, string], Send>("SELECT * FROM sends WHERE session = ? AND key = ?")
      .get(session, key);
  }

  wasPasted(session: string, digest: string): boolean {
    const query = "SELECT pasted FROM sends WHERE session = ? AND digest = ? ORDER BY seq DESC";
    return this.db.prepare(query).pluck().get(session, digest) === 1;
  }

  /** Those not delivered and not dismissed, oldest first. */
  pending(session: string): Pending[] {
    return this.#pending.get(session) ?? [];
  }

  sessions(): string[] {
    return [...this.#pending.keys()];
  }

  /** When the same text was next sent. What the CLI heard from then on is that send's receipt. */
  nextTwinAt({ session, digest, seq }: Pending): number {
    const query = "SELECT min(sentAt) FROM sends WHERE seq > ? AND session = ? AND digest = ?";
    return (this.db.prepare(query).pluck().get(seq, session, digest) as number | null) ?? Infinity;
  }

  set({ id, session }: Pick<Send, "id" | "session">, state: Send["state"], reason?: string, sentAt?: number): void {
    this.db
      .prepare(
        "UPDATE sends SET state = @state, reason = @reason, sentAt = coalesce(@sentAt, sentAt), text = iif(@state = 'delivered', NULL, text) WHERE id = @id",
      )
      .run({ id, state, reason: reason ?? null, sentAt: sentAt ?? null });
    this.#reload(session);
  }

  reword({ id, session }: Pick<Send, "id" | "session">, text: string, digest: string): void {
    this.db.prepare("UPDATE sends SET text = ?, digest = ? WHERE id = ?").run(text, digest, id);
    this.#reload(session);
  }

  dismiss({ id, session }: Pick<Send, "id" | "session">): void {
    this.db.prepare("UPDATE sends SET text = NULL WHERE id = ?").run(id);
    this.#reload(session);
  }

  #reload(session: string): void {
    const columns =
      "seq, id, session, agent, pid, conversation, digest, pasted, state, reason, sentAt, substr(text, 1, 400) AS start";
    const query = `SELECT ${columns} FROM sends INDEXED BY sends_with_text WHERE session = ? AND text IS NOT NULL ORDER BY seq`;
    const pending = this.db.prepare<[string], Pending>(query).all(session);
    if (pending.length) this.#pending.set(session, pending);
    else this.#pending.delete(session);
  }
}
