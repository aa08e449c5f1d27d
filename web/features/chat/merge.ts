/** Joins pages and updates into one run of entries, ordered by id. */
import type { ChatPage, Entry } from "../../../shared/model/entry.ts";
import type { ChatFrame } from "../../../shared/model/frames.ts";

/** Of two entries with one id, the later argument wins. */
function union(...lists: Entry[][]): Entry[] {
  const byId = new Map(lists.flat().map((entry) => [entry.id, entry]));
  return [...byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
}

export function applyUpdate(page: ChatPage, update: Extract<ChatFrame, { type: "update" }>): ChatPage {
  // An entry from before the loaded part would leave a hole. It comes with its own page.
  const oldest = page.before === null ? "" : (page.entries[0]?.id ?? "");
  const entries = union(
    page.entries.filter(({ id }) => !update.removed.includes(id)),
    update.entries.filter(({ id }) => id >= oldest),
  );
  return { ...page, entries, info: update.info, source: entries.length ? "transcript" : page.source };
}

export function prepend(page: ChatPage, older: ChatPage): ChatPage {
  return { ...page, entries: union(older.entries, page.entries), before: older.before };
}

/** Keeps what was loaded before a fresh page's first entry, if that entry is among the loaded ones. */
export function rejoin(page: ChatPage, fresh: ChatPage): ChatPage | undefined {
  const first = fresh.entries[0];
  const seam = page.entries.findIndex(({ id, at, text }) => id === first?.id && at === first.at && text === first.text);
  if (seam < 0) return undefined;
  return seam === 0
    ? fresh
    : { ...fresh, entries: [...page.entries.slice(0, seam), ...fresh.entries], before: page.before };
}
