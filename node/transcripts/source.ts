/** A conversation's bytes: one file, or the parts of several that continue one another, at one run of offsets. */
import { open, readFile, stat } from "node:fs/promises";

/** The part of a file that belongs to a conversation. */
export interface Segment {
  path: string;
  /** Default: the file's end, wherever that is when it is read. */
  end?: number;
}

/** A compressed transcript cannot be read from its end, so it is unpacked in memory. */
const UNPACKED_BYTES = 256 * 1024 * 1024;

async function unpack(path: string): Promise<Buffer> {
  const { Decompress } = await import("fzstd");
  const parts: Uint8Array[] = [];
  let size = 0;
  new Decompress((part) => {
    size += part.length;
    if (size > UNPACKED_BYTES) throw new Error(`${path} unpacks to more than ${UNPACKED_BYTES >> 20} MB.`);
    parts.push(part);
  }).push(await readFile(path), true);
  return Buffer.concat(parts);
}

export class Source {
  readonly #unpacked = new Map<string, Promise<Buffer>>();

  /** Only the last segment may be without an end. */
  constructor(private readonly segments: readonly Segment[]) {}

  async size(): Promise<number> {
    let size = 0;
    for (const { path, end } of this.segments)
      size += end ?? (await this.#memory(path))?.length ?? (await stat(path)).size;
    return size;
  }

  /** May give less than was asked for: at a segment's end, and nothing at the source's. */
  async read(offset: number, length: number): Promise<Buffer> {
    let position = offset;
    for (const { path, end = Infinity } of this.segments) {
      if (position >= end) {
        position -= end;
        continue;
      }
      const wanted = Math.min(length, end - position);
      const memory = await this.#memory(path);
      if (memory) return memory.subarray(position, position + wanted);
      const file = await open(path);
      try {
        const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(wanted), 0, wanted, position);
        return buffer.subarray(0, bytesRead);
      } finally {
        await file.close();
      }
    }
    return Buffer.alloc(0);
  }

  #memory(path: string): Promise<Buffer> | undefined {
    if (path.endsWith(".zst") && !this.#unpacked.has(path)) this.#unpacked.set(path, unpack(path));
    return this.#unpacked.get(path);
  }
}
