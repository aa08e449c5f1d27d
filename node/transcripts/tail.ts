/** The little that status and receipts need from a transcript's end. Kept for every session, so it holds no entries. */
import { createHash } from "node:crypto";
import { OpenCalls } from "./calls.ts";
import { Copies } from "./copies.ts";
import type { Row, Transcript } from "./transcript.ts";
import { hasFailed, nextTurn, NO_TURN, type Turn } from "./turn.ts";

/** How far back to look for the last thing said. After more growth than this, we jump to the end again. */
const REACH_BYTES = 4 * 1024 * 1024;
const KEPT_RECEIPTS = 200;
const KEPT_PROMPTS = 10;
const KEPT_CHARS = 240;

/** The CLIs trim, turn tabs into spaces and drop invisible characters; none of that makes it another message. */
export function digestOf(text: string): string {
  const visible = text.normalize().replace(/[\s\p{Cc}\p{Default_Ignorable_Code_Point}]+/gu, "");
  return createHash("sha256").update(visible).digest("base64");
}

/** A slice would keep the whole text in memory. */
const copy = (text: string): string => Buffer.from(text).toString();

export class Tail {
  turn: Turn = NO_TURN;
  /** The start of the last message, error or tool call. */
  said: string | undefined;
  /** When the last entry was written. */
  changedAt: number | undefined;
  /** What the CLI took as input, oldest first. */
  heard: { digest: string; at: number }[] = [];
  /** The starts of the last prompts, and the end of the last reply. */
  prompts: string[] = [];
  reply: string | undefined;
  readonly open = new OpenCalls();
  #end: number | undefined;
  #copies = new Copies();
  /** The last turn's, until the conversation goes on. A compaction is a turn of its own, and mends nothing. */
  #failure: Turn["state"] | undefined;

  constructor(readonly transcript: Transcript) {}

  /** Catches up with the file. Calls must not overlap. */
  async read(): Promise<void> {
    const size = await this.transcript.source.size();
    if (this.#end === undefined || size < this.#end || size - this.#end > REACH_BYTES) return this.#jump(size);
    for await (const row of this.transcript.rows(this.#end, size)) this.#take(row);
  }

  async #jump(size: number): Promise<void> {
    let rows: Row[] = [];
    for await (const step of this.transcript.stepsBack(size)) {
      rows = step.rows.concat(rows);
      const spoken = step.rows.some(
        ({ facts }) => facts.some(({ type }) => type === "entry") && facts.some(({ type }) => type === "turn"),
      );
      if (spoken || size - step.start >= REACH_BYTES) break;
    }
    Object.assign(this, { turn: NO_TURN, said: undefined, prompts: [], reply: undefined });
    [this.#end, this.#copies, this.#failure] = [0, new Copies(), undefined];
    for (const row of rows) this.#take(row);
  }

  #turnTo(turn: Turn): void {
    if (hasFailed(turn)) this.#failure = turn.state;
    this.turn = turn.state === "complete" ? { ...turn, state: this.#failure ?? turn.state } : turn;
  }

  #take(row: Row): void {
    const { facts, at, end } = row;
    this.#end = end;
    if (this.#copies.isCopy(row)) return;
    for (const fact of facts) {
      this.open.take(fact, end);
      if (fact.type === "turn") this.#turnTo(nextTurn(this.turn, fact, at));
      if (fact.type === "heard")
        this.heard = [...this.heard.slice(1 - KEPT_RECEIPTS), { digest: digestOf(fact.text), at: at ?? 0 }];
      if (fact.type !== "entry" || (fact.entry.kind === "assistant" && !fact.entry.text)) continue;
      const { entry } = fact;
      const start = copy(entry.text.slice(0, KEPT_CHARS));
      if (entry.kind !== "notice" && !(entry.kind === "user" && entry.command)) this.#failure = undefined;
      this.changedAt = at ?? this.changedAt;
      if (entry.kind === "assistant") this.reply = copy(entry.text.slice(-KEPT_CHARS));
      if (entry.kind === "user") this.prompts = [...this.prompts.slice(1 - KEPT_PROMPTS), start];
      if (entry.kind === "tool") this.said = `${entry.name} ${start}`;
      else if (entry.kind === "user" && !this.#failure) this.said = `You: ${start}`;
      else if (entry.kind === "assistant" || (entry.kind === "notice" && /error|limit|interrupt/.test(entry.topic)))
        this.said = start;
    }
  }
}
