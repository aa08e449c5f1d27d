/** What the node remembers of a pane, beyond what tmux knows. */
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
}

export class Records {
  readonly #all: Map<string, SessionRecord>;

  constructor(private readonly db: Database) {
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
  }

  /** The sessions that are running a conversation. */
  holders(conversation: string): string[] {
    return [...this.#all].flatMap(([id, record]) =>
      record.conversation?.id === conversation && !record.exitedAt ? id : [],
    );
  }

  ids(): string[] {
    return [...this.#all.keys()];
  }

  delete(id: string): void {
    if (this.#all.delete(id)) this.db.prepare("DELETE FROM sessions WHERE id = ?").run(id);
  }
}
