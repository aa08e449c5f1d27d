/** Finds what a rewind left behind in a transcript that is a tree. */
import type { Fact } from "../agents/fact.ts";

/** Far more records than lie between two prompts' common ancestor and now, short of a rewind by hours. */
const KEPT_LINKS = 20_000;

type Link = Extract<Fact, { type: "link" }>;

export interface Ancestry {
  /** The offsets between which records are no longer part of the conversation. */
  dropped?: { after: number; before: number };
  /** The ancestry leaves what was read at this offset, so what comes before may have been dropped. */
  unsureBefore?: number;
}

export class Tree {
  readonly #links = new Map<string, { offset: number; parent: string | null | undefined }>();
  #last: string | undefined;
  #lastPrompt: number | undefined;

  add({ id, parent = this.#last, prompt }: Link, offset: number): Ancestry {
    this.#links.set(id, { offset, parent });
    if (this.#links.size > KEPT_LINKS) this.#links.delete(this.#links.keys().next().value ?? "");
    this.#last = id;
    if (!prompt) return {};
    const lastPrompt = this.#lastPrompt ?? -1;
    this.#lastPrompt = offset;

    for (let child = { offset, parent }; ;) {
      const link = child.parent ? this.#links.get(child.parent) : undefined;
      if (!link || link.offset >= child.offset) {
        const restarted = child.parent === null && prompt === "deep" && lastPrompt >= 0 && lastPrompt < child.offset;
        return { unsureBefore: child.offset, ...(restarted && { dropped: { after: -1, before: child.offset } }) };
      }
      if (link.offset < lastPrompt) return { dropped: { after: link.offset, before: child.offset } };
      if (link.offset === lastPrompt || prompt === "shallow") return {};
      child = link;
    }
  }
}
