/** Reads a transcript given by its path, from whichever CLI. */
import { stat } from "node:fs/promises";
import type { ChatPage } from "../../shared/model/entry.ts";
import type { Adapter } from "../agents/adapter.ts";
import { adapters } from "../agents/index.ts";
import { parseObject } from "../agents/json.ts";
import { linesFrom } from "./lines.ts";
import { present, readPage, toPage } from "./page.ts";
import { Source } from "./source.ts";
import { summarise, type Summary } from "./summary.ts";
import { Transcript } from "./transcript.ts";

/** Claude's files can start with a run of summaries and snapshots that do not show who wrote them. */
const SNIFFED_LINES = 1000;

async function writerOf(path: string): Promise<Adapter> {
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile()) throw new Error(`${path} ${file ? "is not a file" : "does not exist"}.`);
  if (file.size === 0) throw new Error(`${path} is empty.`);
  const source = new Source([{ path }]);
  let count = 0;
  for await (const { text } of linesFrom(source, 0, await source.size())) {
    const record = parseObject(text) ?? {};
    const adapter = adapters.find((one) => one.wrote(record));
    if (adapter) return adapter;
    if (++count === SNIFFED_LINES) break;
  }
  throw new Error(
    `${path} is not a transcript of ${new Intl.ListFormat("en", { type: "disjunction" }).format(adapters.flatMap(({ label, journal }) => (journal ? [] : label)))}: those are JSON lines in UTF-8.`,
  );
}

export async function summariseFile(path: string): Promise<Summary> {
  return summarise(new Transcript(await writerOf(path), path));
}

export async function readFileChat(path: string, last: number): Promise<ChatPage> {
  const transcript = await Transcript.open(await writerOf(path), path);
  const window = await readPage(transcript, last);
  return { ...toPage(transcript, window, true), entries: window.items.map((item) => present(item, true)) };
}
