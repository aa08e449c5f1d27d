/** Fetches what an entry leaves out: the rest of a text that was cut, and the raw records. */
import type { Entry, EntryDetail } from "../../../shared/model/entry.ts";
import { nodeApi } from "../../app/api.svelte.ts";
import { Task } from "../../ui/task.svelte.ts";
import { targetOf, type Thread } from "./thread.ts";

export class Detail {
  readonly task = new Task();
  rawShown = $state(false);
  #fetched = $state.raw<EntryDetail & { of: Entry }>();

  constructor(private readonly source: () => { entry: Entry; thread: Thread }) {}

  /** Whole if it has been fetched, and has not changed since. */
  get entry(): Entry {
    const { entry } = this.source();
    return this.#fetched?.of === entry ? this.#fetched.entry : entry;
  }

  get records(): string[] {
    return this.#fetched?.records ?? [];
  }

  fetch(): Promise<void> {
    const { entry, thread } = this.source();
    return this.task.run(async () => {
      this.#fetched = { ...(await nodeApi(thread.node).entry({ ...targetOf(thread), id: entry.id })), of: entry };
    });
  }

  async showRaw(): Promise<void> {
    await this.fetch();
    this.rawShown = !this.task.problem;
  }
}
