/** What holds for a conversation as a whole: its model, its use of context and its current plan. */
import type { ChatInfo, Step } from "../../shared/model/entry.ts";
import type { Fact } from "../agents/fact.ts";

export class Info {
  readonly value: ChatInfo = {};
  readonly #tasks = new Map<string, Partial<Step> & { deleted?: boolean }>();

  /** Tasks are numbered from 1, and a change names only the number. So a gap means that we began reading too late. */
  get lacksTasks(): boolean {
    const known = [...this.#tasks].filter(([, task]) => task.text !== undefined).map(([id]) => Number(id));
    const open = [...this.#tasks.values()].some(({ status, deleted }) => status !== "done" && !deleted);
    return known.length < this.#tasks.size || (open && Math.min(...known) > 1);
  }

  take(fact: Fact): void {
    if (fact.type === "model") this.value.model = fact.model;
    else if (fact.type === "usage") {
      this.value.contextTokens = fact.contextTokens;
      this.value.contextWindow = fact.contextWindow;
    } else if (fact.type === "entry" && fact.entry.kind === "plan" && fact.entry.steps)
      this.value.plan = fact.entry.steps;
    else if (fact.type === "task") this.#takeTask(fact);
  }

  #takeTask({ id, text, status }: Extract<Fact, { type: "task" }>): void {
    const finished = [...this.#tasks.values()].every((task) => task.status === "done" || task.deleted);
    // A new task after a finished list starts a new plan.
    if (finished && text && !this.#tasks.has(id)) for (const task of this.#tasks.values()) task.deleted = true;
    const task = this.#tasks.get(id) ?? {};
    if (text) task.text = text;
    if (status === "deleted") task.deleted = true;
    else if (status) task.status = status;
    this.#tasks.set(id, task);
    this.value.plan = [...this.#tasks.values()].flatMap((one) =>
      one.text === undefined || one.deleted ? [] : [{ text: one.text, status: one.status ?? "pending" }],
    );
  }
}
