/** Splits a source into lines at byte 0x0A and nowhere else, since U+2028 is legal inside JSON strings. */
import { parseObject } from "../agents/json.ts";
import { type Segment, Source } from "./source.ts";

const CHUNK_BYTES = 256 * 1024;
/** Room for a prompt with several photos. */
export const LINE_BYTES = 32 * 1024 * 1024;

export interface Line {
  offset: number;
  end: number;
  /** Absent if the line is longer than `LINE_BYTES`. */
  text: string | undefined;
}

/** Records at rising offsets: the lines of a file, or whatever a CLI keeps in place of one. */
export interface Journal {
  size(): Promise<number>;
  lines(from: number, to: number): AsyncIterable<Line>;
  lineStart(offset: number): Promise<number>;
}

export function fileJournal(segments: readonly Segment[]): Journal {
  const source = new Source(segments);
  return {
    size: () => source.size(),
    lines: (from, to) => linesFrom(source, from, to),
    lineStart: (offset) => lineStart(source, offset),
  };
}

const decoder = new TextDecoder();

/** The lines from `from`, which starts one, up to `to`. A last line that is still being written is held back. */
export async function* linesFrom(source: Source, from: number, to: number): AsyncGenerator<Line> {
  let offset = from;
  let parts: Buffer[] = [];
  const finish = (end: number): Line => {
    const text =
      end - offset > LINE_BYTES ? undefined : decoder.decode(parts.length === 1 ? parts[0] : Buffer.concat(parts));
    const line = { offset, end, text };
    offset = end;
    parts = [];
    return line;
  };
  let position = from;
  while (position < to) {
    const chunk = await source.read(position, Math.min(CHUNK_BYTES, to - position));
    if (chunk.length === 0) break;
    let start = 0;
    for (let newline; (newline = chunk.indexOf(0x0a, start)) >= 0; start = newline + 1) {
      parts.push(chunk.subarray(start, newline));
      yield finish(position + newline + 1);
    }
    position += chunk.length;
    if (position - offset > LINE_BYTES) parts = [];
    else parts.push(chunk.subarray(start));
  }
  // No start of a JSON object is itself one, so a line that parses is whole even without its newline.
  const last = finish(position);
  if (parseObject(last.text)) yield last;
}

/** The start of the line that holds `offset`. */
async function lineStart(source: Source, offset: number): Promise<number> {
  for (let end = offset; end > 0;) {
    const start = Math.max(0, end - CHUNK_BYTES / 8);
    let found = -1;
    for (let at = start; at < end;) {
      const chunk = await source.read(at, end - at);
      if (chunk.length === 0) break;
      if (chunk.includes(0x0a)) found = at + chunk.lastIndexOf(0x0a);
      at += chunk.length;
    }
    if (found >= 0) return found + 1;
    end = start;
  }
  return 0;
}
