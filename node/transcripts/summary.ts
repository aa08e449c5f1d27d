/** The facts of a whole transcript file, read once from its start in bounded memory. */
import type { Agent } from "../../shared/model/session.ts";
import type { Fact, Tokens } from "../agents/fact.ts";
import { Fold, type Item } from "./fold.ts";
import type { Transcript } from "./transcript.ts";
import { nextTurn, NO_TURN } from "./turn.ts";

const QUOTED_CODE_POINTS = 60;
/** A queued message is replaced within this many entries, if it ever is. */
const KEPT_ENTRIES = 200;

export interface Summary {
  agent: Agent;
  conversationId: string | null;
  prompts: number;
  firstPrompt: string | null;
  lastPrompt: string | null;
  lastReply: string | null;
  toolCalls: number;
  tokens: Tokens;
  lastTurn: "complete" | "interrupted" | "error" | "open" | "none";
}

function quote(text: string): string {
  return [...text.trim().slice(0, 2 * QUOTED_CODE_POINTS)].slice(0, QUOTED_CODE_POINTS).join("");
}

/** Counts each response once, and none that a fork copied from its parent. */
class Usage {
  readonly #responses = new Map<string, Tokens>();
  readonly #inherited = new Set<string>();
  #forkedAt: number | undefined;
  #replaying = false;

  take(fact: Fact): void {
    if (fact.type === "conversation" && fact.forkedAt && !this.#forkedAt) {
      this.#forkedAt = fact.forkedAt;
      this.#replaying = true;
    }
    if (fact.type === "turn" && fact.beganAt && this.#forkedAt) this.#replaying = fact.beganAt < this.#forkedAt;
    if (fact.type !== "usage") return;
    if (this.#replaying) this.#inherited.add(fact.key);
    if (this.#inherited.has(fact.key)) return;
    if (fact.tokens.output > (this.#responses.get(fact.key)?.output ?? -1)) this.#responses.set(fact.key, fact.tokens);
  }

  total(): Tokens {
    const sum = (field: keyof Tokens): number =>
      [...this.#responses.values()].reduce((all, one) => all + one[field], 0);
    return { input: sum("input"), cacheRead: sum("cacheRead"), cacheWrite: sum("cacheWrite"), output: sum("output") };
  }
}

/** Rewound turns count: they were sent, and paid for. */
export async function summarise(transcript: Transcript): Promise<Summary> {
  const said = {
    prompts: 0,
    firstPrompt: null as string | null,
    lastPrompt: null as string | null,
    lastReply: null as string | null,
  };
  const count = (items: Item[]): void => {
    for (const { entry } of items) {
      if (entry.kind === "assistant") said.lastReply = quote(entry.text);
      if (entry.kind !== "user" || entry.command) continue;
      said.prompts++;
      said.lastPrompt = quote(entry.text);
      said.firstPrompt ??= said.lastPrompt;
    }
  };
  const fold = new Fold(transcript.tag);
  const usage = new Usage();
  const calls = new Set<string>();
  let conversationId: string | null = null;
  let turn = NO_TURN;
  for await (const row of transcript.rows(0, await transcript.source.size())) {
    for (const fact of row.facts) {
      usage.take(fact);
      if (fact.type === "entry" && fact.call) calls.add(fact.call);
      if (fact.type === "turn") turn = nextTurn(turn, fact, row.at);
      if (fact.type === "conversation" && !(fact.first && conversationId)) conversationId = fact.id;
    }
    fold.add({ ...row, facts: row.facts.filter(({ type }) => /^(entry|unqueue|turn|copies)$/.test(type)) });
    if (fold.items.length > 2 * KEPT_ENTRIES) {
      fold.drain();
      count(fold.trim(KEPT_ENTRIES));
    }
  }
  count(fold.items);
  const lastTurn = turn.state === "limit" ? "error" : turn.state;
  return {
    agent: transcript.adapter.id,
    conversationId,
    ...said,
    toolCalls: calls.size,
    tokens: usage.total(),
    lastTurn,
  };
}
