/** The fleet's logs: the hub's own, and each node's records exactly once. */
import { EventEmitter } from "node:events";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ApiError } from "../../shared/api/error.ts";
import type { LogQuery } from "../../shared/api/hub.ts";
import type { Accept } from "../../shared/api/operation.ts";
import {
  type ArchivedRecord,
  LEVELS,
  type LogFrame,
  type LogRecord,
  type OutboxRecord,
} from "../../shared/model/log.ts";
import { cleanRecord, createLog, type Log } from "../../shared/server/log.ts";
import { LogFile } from "./file.ts";

const HUB = "hub";

const wordsOf = (text = ""): string[] => text.normalize().toLowerCase().split(/\s+/).filter(Boolean);

const sameName = (a: string, b: string): boolean => a.normalize().toLowerCase() === b.normalize().toLowerCase();

function matches(record: ArchivedRecord, { source, level, text }: LogQuery): boolean {
  // What the hub says of a node is part of that node's story.
  const about = [record.source, record.source === HUB ? record.fields.node : undefined];
  if (source && !about.some((name) => name && sameName(name, source))) return false;
  if (LEVELS.indexOf(record.level) < LEVELS.indexOf(level)) return false;
  const fields = Object.entries(record.fields).map((field) => field.join("="));
  const all = [record.message, ...fields].join(" ").normalize().toLowerCase();
  return wordsOf(text).every((word) => all.includes(word));
}

/** A quick test of a line as it is stored, which lets through at least all that match. */
function mayMatch({ level, text }: LogQuery): (line: string) => boolean {
  const plain = wordsOf(text).filter((word) => /^[\w.:/-]+$/.test(word));
  return (line) =>
    (level === "info" || !line.includes('"level":"info"')) && plain.every((word) => line.toLowerCase().includes(word));
}

export class Archive {
  /** Never written. The hub's tokens and its nodes' credentials are put in here. */
  readonly secrets = new Set<string>();
  readonly log: Log = createLog((record) => this.#write(HUB, [record]), this.secrets);
  readonly #files = new Map<string, LogFile>();
  readonly #cursors = new Map<string, string | undefined>();
  readonly #news = new EventEmitter<{ records: [ArchivedRecord[]] }>().setMaxListeners(0);
  #seq = 0;

  private constructor(private readonly folder: string) {}

  static async open(folder: string): Promise<Archive> {
    mkdirSync(join(folder, "nodes"), { recursive: true, mode: 0o700 });
    const archive = new Archive(folder);
    const nodes = readdirSync(join(folder, "nodes")).flatMap((name) => /^(.+)\.jsonl(\.1)?$/.exec(name)?.[1] ?? []);
    for (const source of new Set([HUB, ...nodes])) {
      for await (const { seq, cursor } of archive.#file(source).recordsBack()) {
        archive.#seq = Math.max(archive.#seq, seq);
        archive.#cursors.set(source, cursor);
        break;
      }
    }
    return archive;
  }

  /** Of the node's last record in the archive. */
  cursorOf(node: string): string | undefined {
    return this.#cursors.get(this.#spelling(node));
  }

  /** Passes over what it has already, and notes what the node's outbox lost before the hub came for it. */
  take(name: string, records: OutboxRecord[]): void {
    const node = this.#spelling(name);
    // It may have been archived under another name before.
    const [lastId] = records[0]?.cursor.split(":") ?? [];
    const known = [...this.#cursors.values()].map((cursor) => cursor?.split(":") ?? []);
    let last = Math.max(0, ...known.flatMap(([id, seq]) => (id === lastId ? Number(seq) : [])));
    const fresh = records.flatMap((record): OutboxRecord[] => {
      const [id, seq] = record.cursor.split(":");
      const missed = Number(seq) - last - 1;
      if (missed < 0) return [];
      last = Number(seq);
      const clean = { ...cleanRecord(record, this.secrets), cursor: record.cursor };
      if (missed === 0) return [clean];
      const gap = {
        message: "gap: records were lost before the hub could archive them",
        fields: { missed: `${missed}` },
      };
      return [{ time: record.time, level: "warn", ...gap, cursor: `${id}:${Number(seq) - 1}` }, clean];
    });
    if (fresh.length === 0) return;
    try {
      this.#write(node, fresh);
      this.#cursors.set(node, fresh.at(-1)?.cursor);
    } catch (err) {
      // That is no reason to drop the node. They come again when it reconnects, or else count as a gap.
      this.log.error({ err }, "cannot archive a node's log");
    }
  }

  /** Oldest first: those right after `after`, or else the newest. */
  async read(query: LogQuery): Promise<ArchivedRecord[]> {
    const { source, limit, after, before = Infinity } = query;
    if (source && !this.#files.has(this.#spelling(source)))
      throw new ApiError(404, "no_log", `There is no log ${source}. There are: ${[...this.#files.keys()].join(", ")}.`);
    const keep = (records: ArchivedRecord[]): ArchivedRecord[] =>
      records.sort((a, b) => a.seq - b.seq).slice(...(after === undefined ? [-limit] : [0, limit]));
    let found: ArchivedRecord[] = [];
    for (const [name, file] of this.#files) {
      if (source && name !== HUB && !sameName(name, source)) continue;
      const floor = after ?? (found.length === limit ? (found[0]?.seq ?? 0) : 0);
      let count = 0;
      for await (const record of file.recordsBack(mayMatch(query))) {
        if (record.seq <= floor) break;
        if (record.seq >= before || !matches(record, query)) continue;
        if (found.push(record) > 4 * limit) found = keep(found);
        if (after === undefined && ++count === limit) break;
      }
      found = keep(found);
    }
    return found;
  }

  async follow(query: LogQuery): Promise<Accept> {
    const upTo = this.#seq;
    const page = await this.read({ ...query, before: upTo + 1 });
    return (channel) => {
      const send = (frame: LogFrame): void => channel.send(JSON.stringify(frame));
      const tell = (records: ArchivedRecord[]): void => {
        if (records.length) send({ type: "more", records });
      };
      send({ type: "page", records: page });
      // What was written while the page was read comes first.
      const missed =
        this.#seq > upTo ? this.read({ ...query, after: upTo, before: this.#seq + 1 }) : Promise.resolve([]);
      const caughtUp = missed.then(tell, () => channel.close());
      const hear = (records: ArchivedRecord[]): void =>
        void caughtUp.then(() => tell(records.filter((record) => matches(record, query))));
      this.#news.on("records", hear);
      channel.onClose(() => this.#news.off("records", hear));
    };
  }

  /** Two names that differ only in case would share a file on a Mac, so they share one everywhere. */
  #spelling(name: string): string {
    return [...this.#files.keys()].find((known) => sameName(known, name)) ?? name;
  }

  #file(source: string): LogFile {
    const file =
      this.#files.get(source) ?? new LogFile(join(this.folder, source === HUB ? "" : "nodes", `${source}.jsonl`));
    this.#files.set(source, file);
    return file;
  }

  #write(source: string, records: LogRecord[]): void {
    const archived = records.map((record) => ({ seq: ++this.#seq, source, ...record }));
    this.#file(source).append(archived);
    this.#news.emit("records", archived);
  }
}
