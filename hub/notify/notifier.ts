/** Decides when a session is worth a notification: once for each thing that needs the user, and twice for a prompt. */
import type { Change } from "../../shared/model/frames.ts";
import type { Session } from "../../shared/model/session.ts";
import type { Database } from "../../shared/server/database.ts";
import { type Needs, openNeed, withNews } from "./news.ts";
import { keyOf } from "./notice.ts";
import type { Viewers } from "./viewers.ts";

/** A dialog is drawn in steps, and its record can reach the transcript after it. */
const SETTLE_MS = 500;
/** A CLI that is starting can look like an unknown dialog for a moment. */
const UNKNOWN_SETTLE_MS = 3000;
/** Longer than a dashboard takes to open its socket again. */
const LEFT_MS = 2000;
const REMIND_MS = 5 * 60_000;
/** A session that ends while the hub is down leaves its row behind. */
const KEPT_SESSIONS = 10_000;

export class Notifier {
  /** The sessions that are owed a push. One that is withheld has no timer. */
  readonly #owed = new Map<string, { session: Session; timer?: NodeJS.Timeout }>();
  readonly #read: (key: string) => Needs;
  readonly #write: (key: string, needs: Needs) => void;

  constructor(
    private readonly db: Database,
    private readonly viewers: Viewers,
    private readonly notify: (session: Session, reminder: boolean) => void,
  ) {
    const select = db.prepare<[string], string>("SELECT needs FROM needs WHERE session = ?").pluck();
    const replace = db.prepare("INSERT OR REPLACE INTO needs VALUES (?, ?)");
    this.#read = (key) => JSON.parse(select.get(key) ?? "{}") as Needs;
    this.#write = (key, needs) => void replace.run(key, JSON.stringify(needs));
    db.prepare("DELETE FROM needs WHERE rowid NOT IN (SELECT rowid FROM needs ORDER BY rowid DESC LIMIT ?)").run(
      KEPT_SESSIONS,
    );
    viewers.on("left", (key) => this.#wait(key, LEFT_MS));
  }

  readonly hear = (change: Change): void => {
    const key = keyOf(change.type === "session" ? change.session : change);
    if (change.type === "removed") {
      this.db.prepare("DELETE FROM needs WHERE session = ?").run(key);
      return this.#drop(key);
    }
    const { session } = change;
    // It could not be answered now. It is heard again when its node is back.
    if (session.stale) return this.#drop(key);
    const before = this.#read(key);
    const needs = withNews(before, session, Date.now());
    if (needs !== before) this.#write(key, needs);
    if (session.status !== "review") return this.#drop(key);
    const owed = this.#owed.get(key);
    this.#owed.set(key, { ...owed, session });
    // A dashboard that is visible, even out of focus, is about to mark this as seen, so it cannot wait.
    if (session.reason !== "prompt") return this.#decide(key);
    // A dialog that keeps changing must not keep putting its first push off.
    const settling = owed?.timer && openNeed(before, owed.session)?.pushedAt.length === 0;
    if (!settling) this.#wait(key, session.prompt?.kind === "unknown" ? UNKNOWN_SETTLE_MS : SETTLE_MS);
  };

  close(): void {
    for (const key of this.#owed.keys()) this.#drop(key);
  }

  #drop(key: string): void {
    clearTimeout(this.#owed.get(key)?.timer);
    this.#owed.delete(key);
  }

  #wait(key: string, ms: number): void {
    const owed = this.#owed.get(key);
    if (!owed) return;
    clearTimeout(owed.timer);
    owed.timer = setTimeout(() => this.#decide(key), ms);
  }

  #decide(key: string): void {
    const session = this.#owed.get(key)?.session;
    this.#drop(key);
    const needs = this.#read(key);
    const pushedAt = session && openNeed(needs, session)?.pushedAt;
    if (!pushedAt || pushedAt.length >= (session.reason === "prompt" ? 2 : 1)) return;
    this.#owed.set(key, { session });
    const [first] = pushedAt;
    const early = first === undefined ? 0 : first + REMIND_MS - Date.now();
    if (early > 0) return this.#wait(key, Math.min(early, REMIND_MS));
    if (this.viewers.has(key)) return;
    pushedAt.push(Date.now());
    this.#write(key, needs);
    this.notify(session, first !== undefined);
    this.#decide(key);
  }
}
