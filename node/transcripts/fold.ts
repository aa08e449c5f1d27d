/** Folds facts, in order, into entries: results join their calls, and queued or rewound messages show once or never. */
import type { Entry } from "../../shared/model/entry.ts";
import type { Draft, Fact, InlineImage } from "../agents/fact.ts";
import { Copies } from "./copies.ts";
import { entryId } from "./ids.ts";
import { Info } from "./info.ts";
import type { Row } from "./transcript.ts";
import { Tree } from "./tree.ts";

/** An entry, with what it takes to give the whole of it. */
export interface Item {
  entry: Entry;
  offset: number;
  /** The records that it was made from. */
  spans: { offset: number; end: number }[];
  images: InlineImage[];
  outputFile?: string;
  key?: string;
  call?: string;
  script?: boolean;
  /** An action has described it, which no raw result overrides. */
  described?: boolean;
}

type FactOf<T extends Fact["type"]> = Extract<Fact, { type: T }>;

const isPrompt = ({ entry }: Item): boolean => entry.kind === "user" && !entry.command && !entry.queued;

/** A place kept for text that is still being written. */
export const isBlank = ({ entry }: Item): boolean =>
  (entry.kind === "assistant" || entry.kind === "reasoning") && entry.text.trim() === "";

export class Fold {
  items: Item[] = [];
  readonly info = new Info();
  /** Entries before this offset may have been rewound by a record that lies further back than we have read. */
  unsureBefore = 0;
  /** Entries that a later record is expected to change: calls with no result, and queued messages. */
  readonly open = new Set<Item>();
  readonly #tree = new Tree();
  #images: InlineImage[] = [];
  readonly #copies = new Copies();
  #copying = false;
  #changed = new Set<Item>();
  #removed: string[] = [];

  constructor(private readonly tag: string) {}

  add(row: Row): void {
    this.#copying = this.#copies.isCopy(row);
    row.facts.forEach((fact, index) => {
      this.info.take(fact);
      this.#take(fact, row, entryId(this.tag, row.offset, index));
    });
  }

  /** What changed since the last call. */
  drain(): { changed: Item[]; removed: string[] } {
    const changes = { changed: [...this.#changed].filter((item) => !isBlank(item)), removed: this.#removed };
    this.#changed = new Set();
    this.#removed = [];
    return changes;
  }

  /** Forgets all but the newest entries, and returns the others. */
  trim(keep: number): Item[] {
    const old = this.items.splice(0, Math.max(0, this.items.length - keep));
    for (const item of old) this.open.delete(item);
    return old;
  }

  #take(fact: Fact, row: Row, id: string): void {
    switch (fact.type) {
      case "entry":
        return this.#entry(fact, row, id);
      case "result":
        return this.#result(fact, row);
      case "action":
        return this.#action(fact, row, id);
      case "images":
        this.#images = fact.images;
        return;
      case "unqueue":
        return this.#unqueue(fact);
      case "turn":
        if (fact.state !== "open") this.#endTurn();
        return;
      case "link": {
        const { dropped, unsureBefore = 0 } = this.#tree.add(fact, row.offset);
        this.unsureBefore = Math.max(this.unsureBefore, unsureBefore);
        if (dropped) this.#rewind(dropped.after, dropped.before);
        return;
      }
      case "rollback": {
        const first = fact.turns > 0 ? this.items.filter(isPrompt).at(-fact.turns) : undefined;
        if (first) this.#rewind(first.offset - 1, row.offset);
        else if (fact.turns > 0) this.unsureBefore = row.offset;
        return;
      }
      case "rewind": {
        const first = this.items.find(({ key }) => key?.startsWith(fact.key));
        const failed = first === this.items.findLast(isPrompt) && this.items.at(-1)?.entry.kind !== "assistant";
        if (!first) this.unsureBefore = row.offset;
        else if (isPrompt(first) && !(fact.ifAnswered && failed)) this.#rewind(first.offset - 1, row.offset);
        return;
      }
      default:
        return;
    }
  }

  #push(draft: Draft, row: Row, id: string): Item {
    const item: Item = { entry: { ...draft, id, at: row.at }, offset: row.offset, spans: [], images: [] };
    this.items.push(item);
    this.#touch(item, row);
    return item;
  }

  #touch(item: Item, row?: Row): void {
    if (row && item.spans.at(-1)?.offset !== row.offset) item.spans.push({ offset: row.offset, end: row.end });
    this.#changed.add(item);
  }

  #remove(gone: (item: Item) => boolean): Item[] {
    const items = this.items.filter(gone);
    if (items.length) this.items = this.items.filter((item) => !gone(item));
    for (const item of items) {
      this.open.delete(item);
      this.#changed.delete(item);
      this.#removed.push(item.entry.id);
    }
    return items;
  }

  #queued(): Item[] {
    return [...this.open].filter(({ entry }) => entry.kind === "user");
  }

  #entry({ entry, key, call, script, images = [] }: FactOf<"entry">, row: Row, id: string): void {
    const earlier = key ? this.items.findLast((item) => item.key === key) : undefined;
    if (earlier && isBlank(earlier)) {
      earlier.entry.text = entry.text;
      this.#touch(earlier, row);
    }
    if (earlier || this.#copying) return;
    if (entry.kind === "user" && !entry.queued) {
      // Several queued messages can come back as one. Two with the same text come back one at a time.
      let rest = entry.text;
      for (const queued of this.#queued()) {
        if (!rest.includes(queued.entry.text)) continue;
        rest = rest.replace(queued.entry.text, "");
        this.#remove((item) => item === queued);
      }
    }
    const item = Object.assign(this.#push(entry, row, id), { key, call, script });
    item.images = entry.kind === "user" ? [...this.#images.splice(0), ...images] : images;
    if ((entry.kind === "tool" && entry.state === "running") || (entry.kind === "user" && entry.queued))
      this.open.add(item);
  }

  #unqueue({ to, text }: FactOf<"unqueue">): void {
    const waiting = this.#queued().filter(({ entry }) => entry.kind === "user" && entry.queued);
    const item = waiting.find(({ entry }) => text === undefined || entry.text === text);
    if (to === "box") this.#remove((one) => (text === undefined ? waiting.includes(one) : one === item));
    else if (item?.entry.kind === "user") {
      // It stays open, for the attachment that most versions write next.
      item.entry.queued = undefined;
      this.#touch(item);
    }
  }

  #result({ call, tool, images = [], outputFile }: FactOf<"result">, row: Row): void {
    const item = this.items.findLast((one) => one.call === call);
    if (item?.entry.kind !== "tool") return;
    this.open.delete(item);
    if (!item.described) Object.assign(item.entry, tool);
    Object.assign(item, { images, outputFile });
    this.#touch(item, row);
  }

  #action({ call, tool }: FactOf<"action">, row: Row, id: string): void {
    const undescribed = (one: Item): boolean => !!one.script && !one.described && one.entry.kind === "tool";
    const item =
      this.items.findLast((one) => one.call === call) ??
      // A long command ends after its script has returned.
      this.items.findLast((one) => undescribed(one) && one.entry.text === tool.text) ??
      [...this.open].find(undescribed) ??
      this.#push(tool, row, id);
    if (item.entry.kind !== "tool") return;
    Object.assign(item.entry, tool);
    item.described = true;
    this.#touch(item, row);
  }

  #endTurn(): void {
    for (const item of this.open) {
      const { entry } = item;
      if (entry.kind === "user" && entry.queued) continue;
      this.open.delete(item);
      if (entry.kind === "tool" && entry.state === "running") {
        entry.state = "unfinished";
        this.#touch(item);
      }
    }
  }

  /** The notice takes the place of the first entry that goes, so that paging from it skips the rest. */
  #rewind(after: number, before: number): void {
    const at = this.items.findIndex(({ offset }) => offset > after);
    const gone = this.#remove(({ offset }) => offset > after && offset < before);
    const [first] = gone;
    if (!first) return;
    const { id } = first.entry;
    const text = "Rewound to an earlier point";
    const notice: Item = {
      entry: { id, kind: "notice", topic: "rewind", text },
      offset: first.offset,
      spans: [],
      images: [],
    };
    this.#removed = this.#removed.filter((removed) => removed !== id);
    this.items.splice(at, 0, notice);
    this.#touch(notice);
  }
}
