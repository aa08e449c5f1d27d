/** What the node remembers of a pane, beyond what tmux knows. */
import { EventEmitter } from "node:events";
import type { Agent } from "../../shared/model/session.ts";
import type { Database } from "../../shared/server/database.ts";
import type { Conversation, LaunchOptions, Pick } from "../agents/adapter.ts";

export interface SessionRecord {
  origin?: "created" | "adopted";
  /** The name that the user gave. It holds until the tmux session gets another name than `tmuxName`. */
  name?: { given: string; tmuxName: string };
  /** The agent that runs here or last did. */
  agent?: Agent;
  /** Set from a launch until its agent's process is seen, so that a slow start is not taken for an exit. */
  launchedAt?: number;
  /** What tmuster last started in the pane: a preset, or else a command. */
  preset?: Agent;
  command?: string;
  options?: LaunchOptions;
  /** The last known, for when the pane is dead. */
  cwd?: string;
  conversation?: Conversation;
  pick?: Pick;
  exitedAt?: number;
  /** Whatever finished up to this time has been viewed. */
  seenAt?: number;
  /** The name of a managed session, which is what it is restored as. */
  listedAs?: string;
  /** What ran there last, to tell whether it has outlived its pane. */
  process?: { panePid: number; pid: number; startedAt: number };
  /** When its tmux server was found gone. */
  lostAt?: number;
}

const MAX_LOST = 1000;

/** Emits `lost` when the lost sessions are others than before. */
export class Records extends EventEmitter<{ lost: [] }> {
  readonly #all: Map<string, SessionRecord>;

  constructor(private readonly db: Database) {
    super();
    const rows = db.prepare<[], { id: string; record: string }>("SELECT id, record FROM sessions").all();
    this.#all = new Map(rows.map(({ id, record }) => [id, JSON.parse(record) as SessionRecord]));
  }

  get(id: string): SessionRecord {
    return this.#all.get(id) ?? {};
  }

  update(id: string, changes: SessionRecord): void {
    const before = this.get(id);
    const record = { ...before, ...changes };
    const json = JSON.stringify(record);
    if (json === JSON.stringify(before)) return;
    this.db.prepare("INSERT OR REPLACE INTO sessions VALUES (?, ?)").run(id, json);
    this.#all.set(id, record);
    if (record.lostAt !== before.lostAt) this.emit("lost");
  }

  /** In one step, so that a crash leaves a restored session neither doubled nor forgotten. */
  replace(lost: string | undefined, id: string, record: SessionRecord): void {
    this.db.transaction(() => {
      this.update(id, record);
      if (lost) this.delete(lost);
    })();
  }

  /** Keeps those that are managed, and forgets the rest. */
  lose(ids: string[]): void {
    for (const id of ids) {
      if (this.get(id).listedAs) this.update(id, { lostAt: Date.now() });
      else this.delete(id);
    }
    for (const [id] of this.lost().slice(0, -MAX_LOST)) this.delete(id);
  }

  /** Oldest first. */
  lost(): [id: string, SessionRecord][] {
    return [...this.#all].filter(([, { lostAt }]) => lostAt).sort(([, a], [, b]) => (a.lostAt ?? 0) - (b.lostAt ?? 0));
  }

  /** The sessions that are running a conversation. */
  holders(conversation: string): string[] {
    return [...this.#all].flatMap(([id, record]) =>
      record.conversation?.id === conversation && !record.exitedAt && !record.lostAt ? id : [],
    );
  }

  ids(): string[] {
    return [...this.#all.keys()];
  }

  delete(id: string): void {
    const { lostAt } = this.get(id);
    if (this.#all.delete(id)) this.db.prepare("DELETE FROM sessions WHERE id = ?").run(id);
    if (lostAt) this.emit("lost");
  }
}
