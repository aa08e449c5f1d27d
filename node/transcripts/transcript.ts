/** One conversation's records, decoded. */
import { createHash } from "node:crypto";
import type { Adapter } from "../agents/adapter.ts";
import type { Decoded } from "../agents/fact.ts";
import { parseObject, timeOf } from "../agents/json.ts";
import { fileJournal, type Journal, type Line, LINE_BYTES } from "./lines.ts";

/** A first step back that covers the last turn of most conversations. */
const FIRST_SPAN = 256 * 1024;
/** Later steps double up to this. Small steps keep a read from going far past what it needs. */
const LARGEST_SPAN = 2 * 1024 * 1024;

export interface Row extends Decoded {
  offset: number;
  end: number;
}

export class Transcript {
  /** Entry ids start with it, so that an id from one conversation is never looked up in another. */
  readonly tag: string;

  constructor(
    readonly adapter: Adapter,
    readonly path: string,
    readonly source: Journal = adapter.journal?.(path) ?? fileJournal([{ path }]),
  ) {
    this.tag = createHash("sha256").update(path).digest("hex").slice(0, 6);
  }

  /** With the history that it continues. */
  static async open(adapter: Adapter, path: string): Promise<Transcript> {
    const earlier = await adapter.ancestors(path);
    return new Transcript(adapter, path, earlier.length ? fileJournal([...earlier, { path }]) : undefined);
  }

  async *rows(from: number, to: number): AsyncGenerator<Row> {
    for await (const line of this.source.lines(from, to)) {
      yield { offset: line.offset, end: line.end, ...this.#decode(line) };
    }
  }

  /** Steps back from `end`. Each step gives the rows, in order, that come just before those of the last step. */
  async *stepsBack(end: number): AsyncGenerator<{ rows: Row[]; start: number }> {
    for (let to = end, span = FIRST_SPAN; to > 0; span = Math.min(span * 2, LARGEST_SPAN)) {
      const start = await this.source.lineStart(Math.max(0, to - span));
      const rows = [];
      for await (const row of this.rows(start, to)) rows.push(row);
      yield { rows, start };
      to = start;
    }
  }

  /** A torn or foreign line costs only itself. */
  #decode({ text }: Line): Decoded {
    if (text === undefined) {
      const skipped = `A record of more than ${LINE_BYTES >> 20} MB is not shown.`;
      return { at: undefined, facts: [{ type: "entry", entry: { kind: "notice", topic: "info", text: skipped } }] };
    }
    const record = parseObject(text) ?? {};
    try {
      return { at: timeOf(record), facts: this.adapter.decode(record, this.path) };
    } catch (error) {
      // JSON can be parsed to a depth at which it cannot be printed again.
      if (error instanceof RangeError) return { at: undefined, facts: [] };
      throw error;
    }
  }
}
