/** The answers of several nodes as one list. Each node loads by itself, so a slow one holds up no other. */
import { SvelteMap } from "svelte/reactivity";
import { messageOf } from "../../../shared/api/error.ts";
import { PAGE_ENTRIES } from "../../../shared/model/limits.ts";
import type { Answer } from "../../../shared/model/prompt.ts";
import { nodeApi } from "../../app/api.svelte.ts";

interface Part {
  /** The node's open prompts when it was asked. One that comes or goes may mean a new answer. */
  prompts: string;
  answers: Answer[];
  more: boolean;
  busy?: boolean;
  problem?: string;
}

export class AnswerHistory {
  readonly #parts = new SvelteMap<string, Part>();
  readonly #all = $derived([...this.#parts.values()]);
  readonly busy = $derived(this.#all.some(({ busy }) => busy));
  readonly more = $derived(this.#all.some(({ more }) => more));
  readonly problem = $derived(this.#all.flatMap(({ problem }) => problem ?? []).join(" "));

  /** Newest first, as far back as it is whole. */
  readonly rows = $derived.by(() => {
    const floor = Math.max(0, ...this.#all.map(({ more, answers }) => (more && answers.at(-1)?.at) || 0));
    return [...this.#parts]
      .flatMap(([node, { answers }]) => answers.map((each) => ({ ...each, node })))
      .filter(({ at }) => at >= floor)
      .sort((a, b) => b.at - a.at);
  });

  cover(nodes: [node: string, prompts: string][]): void {
    for (const node of this.#parts.keys()) if (!nodes.some(([name]) => name === node)) this.#parts.delete(node);
    for (const [node, prompts] of nodes)
      if (this.#parts.get(node)?.prompts !== prompts) void this.#load(node, prompts, []);
  }

  /** Loads older answers, and tries again where that failed. */
  extend(): void {
    for (const [node, { prompts, answers, more, problem }] of this.#parts)
      if (more || problem) void this.#load(node, prompts, more ? answers : []);
  }

  async #load(node: string, prompts: string, newer: Answer[]): Promise<void> {
    const asked: Part = { answers: [], more: false, ...this.#parts.get(node), prompts, busy: true, problem: undefined };
    this.#parts.set(node, asked);
    const next = await nodeApi(node)
      .listAnswers({ before: newer.at(-1)?.seq })
      .then(
        ({ answers }): Part => ({ prompts, answers: [...newer, ...answers], more: answers.length === PAGE_ENTRIES }),
        (error): Part => ({ ...asked, busy: false, problem: `${node}: ${messageOf(error)}` }),
      );
    if (this.#parts.get(node) === asked) this.#parts.set(node, next);
  }
}
