/** Reads a page of entries from a transcript's end, or from before an entry, in time that does not grow with the file. */
import type { ChatPage, Entry } from "../../shared/model/entry.ts";
import { modifiedAt } from "../agents/files.ts";
import { Fold, isBlank, type Item } from "./fold.ts";
import { entryId, offsetOf } from "./ids.ts";
import type { Row, Transcript } from "./transcript.ts";

/** The most that one page reads. A page may come out short, with a cursor to go on from. */
const WINDOW_BYTES = 64 * 1024 * 1024;
/** How far back to look for the start of the current plan, and how far ahead for the results of a page's last calls. */
const REACH_BYTES = 8 * 1024 * 1024;
/** The oldest entries of a window can lack a record that came just before it, so these many are read and not used. */
const MARGIN_ENTRIES = 8;

/** A CLI writes its bookkeeping a moment before a conversation's first message. */
const OPENING_MS = 1000;

const TEXT_CHARS = 32_000;
const DETAIL_CHARS = 4000;
const DIFF_FILES = 20;

export interface Window {
  /** Oldest first. */
  items: Item[];
  before: string | null;
  /** Has taken the rows up to `end`, and can go on from there. */
  fold: Fold;
  end: number;
  /** The source holds bytes, but none that its adapter could read. */
  unreadable: boolean;
}

/** The entry as it is sent in a page: what is long is cut. */
export function present({ entry, images, outputFile }: Item, whole = false): Entry {
  let cut = outputFile !== undefined && !whole;
  const clip = (text: string, chars: number): string => {
    if (whole || text.length <= chars) return text;
    cut = true;
    return text.slice(0, chars).replace(/[\ud800-\udbff]$/, "");
  };
  const shown = { ...entry, text: clip(entry.text, entry.kind === "tool" ? DETAIL_CHARS : TEXT_CHARS) };
  if ("output" in shown && shown.output) shown.output = clip(shown.output, DETAIL_CHARS);
  if (shown.kind === "tool") {
    shown.input &&= clip(shown.input, DETAIL_CHARS);
    cut ||= !whole && (shown.diffs?.length ?? 0) > DIFF_FILES;
    shown.diffs &&= shown.diffs
      .slice(0, whole ? undefined : DIFF_FILES)
      .map(({ path, patch }) => ({ path, patch: clip(patch, DETAIL_CHARS) }));
  }
  return { ...shown, ...(cut && { cut }), ...(images.length > 0 && { images: images.length }) };
}

/** The newest `limit` entries whose ids pass `wanted`, none of which lies past the record at `cursor`. */
async function readWindow(
  transcript: Transcript,
  limit: number,
  cursor?: { offset: number; wanted(id: string): boolean },
): Promise<Window> {
  const size = await transcript.source.size();
  const end = Math.min(cursor?.offset ?? size, size);
  const wanted = (item: Item): boolean => !isBlank(item) && (cursor?.wanted(item.entry.id) ?? true);
  const ahead: Row[] = [];
  const further = transcript.rows(end, size);
  let rows: Row[] = [];
  let [start, readTo] = [end, 0];

  const refold = async (): Promise<Fold> => {
    const fold = new Fold(transcript.tag);
    for (const row of rows.concat(ahead)) fold.add(row);
    const awaited = (): boolean => ahead.length === 0 || [...fold.open].some(wanted);
    while (cursor && awaited() && (ahead.at(-1)?.end ?? end) - end < REACH_BYTES) {
      const next = await further.next();
      if (next.done) break;
      ahead.push(next.value);
      fold.add(next.value);
    }
    return fold;
  };

  let fold = await refold();
  for await (const step of transcript.stepsBack(end)) {
    readTo ||= step.rows.at(-1)?.end ?? 0;
    rows = step.rows.filter(({ facts }) => facts.length > 0).concat(rows);
    start = step.start;
    fold = await refold();
    const { unsureBefore } = fold;
    const sure = fold.items.filter((item) => item.offset >= unsureBefore && wanted(item)).length;
    const planCut = !cursor && fold.info.lacksTasks && end - start < REACH_BYTES;
    if ((sure >= limit + MARGIN_ENTRIES && !planCut) || end - start >= WINDOW_BYTES) break;
  }

  const all = fold.items.filter(wanted);
  const items = all.slice(-limit);
  const older = start > 0 || all.length > items.length;
  const before = older ? (items[0]?.entry.id ?? entryId(transcript.tag, start, 0)) : null;
  return { items, before, fold, end: readTo, unreadable: size > 0 && rows.length === 0 };
}

export function readPage(transcript: Transcript, limit: number, before?: string): Promise<Window> {
  if (before === undefined) return readWindow(transcript, limit);
  return readWindow(transcript, limit, { offset: offsetOf(transcript.tag, before), wanted: (id) => id < before });
}

export async function readItem(transcript: Transcript, id: string): Promise<Item | undefined> {
  const { items } = await readWindow(transcript, 1, {
    offset: offsetOf(transcript.tag, id),
    wanted: (one) => one <= id,
  });
  return items.find(({ entry }) => entry.id === id);
}

export function toPage(transcript: Transcript, window: Window, first: boolean): ChatPage {
  const page = {
    entries: window.items.map((item) => present(item)),
    before: window.before,
    info: window.fold.info.value,
  };
  if (page.entries.length > 0 || page.before !== null || !first) return { ...page, source: "transcript" };
  const starting = !window.unreadable && Date.now() - modifiedAt(transcript.path) < OPENING_MS;
  if (starting || (window.end === 0 && !window.unreadable)) return { ...page, source: "empty" };
  const cause = window.unreadable
    ? `This version of ${transcript.adapter.label} may write a new format.`
    : "It holds only bookkeeping, or a new kind of record.";
  return {
    ...page,
    source: "unreadable",
    notice: `The transcript is not empty, but tmuster finds no message in it. ${cause}`,
  };
}
