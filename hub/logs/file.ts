/** One source's rotated JSON lines. A write is in the file when it returns, so its last line can serve as a cursor. */
import { appendFileSync, closeSync, existsSync, mkdirSync, openSync, readSync, renameSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname } from "node:path";
import { ArchivedRecord } from "../../shared/model/log.ts";

const FILE_BYTES = 10 * 1024 * 1024;
const OLDER_FILES = 5;
const CHUNK_BYTES = 64 * 1024;

async function* linesBack(path: string): AsyncGenerator<string> {
  const file = await open(path).catch(() => undefined);
  if (!file) return;
  try {
    let rest = Buffer.alloc(0);
    for (let end = (await file.stat()).size; end > 0; end -= CHUNK_BYTES) {
      const chunk = Buffer.alloc(Math.min(end, CHUNK_BYTES));
      await file.read({ buffer: chunk, position: end - chunk.length });
      const bytes = Buffer.concat([chunk, rest]);
      const cut = end > CHUNK_BYTES ? bytes.indexOf("\n") + 1 || bytes.length : 0;
      yield* bytes.toString("utf8", cut).split("\n").reverse();
      rest = bytes.subarray(0, cut);
    }
  } finally {
    await file.close();
  }
}

function parse(line: string): ArchivedRecord | undefined {
  try {
    return line ? ArchivedRecord.parse(JSON.parse(line)) : undefined;
  } catch {
    // A crash or a full disk cut it short.
    return undefined;
  }
}

export class LogFile {
  /** The file may end in half a line until a write of ours has ended well. */
  #whole = false;

  constructor(private readonly path: string) {}

  /** Newest first. `wanted` passes over lines before they are parsed. */
  async *recordsBack(wanted: (line: string) => boolean = () => true): AsyncGenerator<ArchivedRecord> {
    let last = Infinity;
    for (let age = 0; age <= OLDER_FILES; age++) {
      for await (const line of linesBack(this.#aged(age))) {
        const record = wanted(line) ? parse(line) : undefined;
        // A rotation during the read brings a file round again.
        if (!record || record.seq >= last) continue;
        last = record.seq;
        yield record;
      }
    }
  }

  append(records: ArchivedRecord[]): void {
    const size = statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
    // Someone may have cleared the logs away.
    if (size === 0) mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    if (size >= FILE_BYTES) {
      for (let age = OLDER_FILES; age > 0; age--)
        if (existsSync(this.#aged(age - 1))) renameSync(this.#aged(age - 1), this.#aged(age));
    }
    const lead = !this.#whole && size > 0 && size < FILE_BYTES && !this.#endsWhole(size) ? "\n" : "";
    this.#whole = false;
    appendFileSync(this.path, lead + records.map((record) => `${JSON.stringify(record)}\n`).join(""), { mode: 0o600 });
    this.#whole = true;
  }

  #endsWhole(size: number): boolean {
    const [file, byte] = [openSync(this.path, "r"), Buffer.alloc(1)];
    readSync(file, byte, 0, 1, size - 1);
    closeSync(file);
    return byte.toString() === "\n";
  }

  #aged(age: number): string {
    return age ? `${this.path}.${age}` : this.path;
  }
}
