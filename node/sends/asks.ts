/** The messages that tmuster words for the user: a retry, a compaction, and the list of slash commands. */
import { ApiError } from "../../shared/api/error.ts";
import type { Command } from "../../shared/model/entry.ts";
import type { Receipt } from "../../shared/model/session.ts";
import type { PaneWatch } from "../sessions/watch.ts";
import { present, readPage } from "../transcripts/page.ts";
import { digestOf } from "../transcripts/tail.ts";
import { hasFailed } from "../transcripts/turn.ts";
import type { Courier } from "./courier.ts";
import type { SendStore } from "./store.ts";

const GO_ON = "Continue from where the error stopped you.";
/** The prompt, the error, and the commands since. A turn with more entries than this has done some work. */
const BARE_TURN_ENTRIES = 50;

/** The prompt goes again only if nothing came of it. After a tool has run, that would ask for the same work twice. */
export async function retry(courier: Courier, store: SendStore, watch: PaneWatch): Promise<Receipt> {
  await watch.look();
  const { tail } = watch.sight;
  if (!tail || !hasFailed(tail.turn))
    throw new ApiError(409, "not_failed", "The last turn did not fail, so there is nothing to retry.");
  // Two taps on one failure are one retry, unless the first was cancelled.
  let key = `retry ${tail.turn.at}`;
  while (store.byKey(watch.id, key)?.state === "refused") key += "+";
  const { items } = await readPage(tail.transcript, BARE_TURN_ENTRIES);
  // A command such as /model may have come since.
  const failure = items.findLastIndex(({ entry }) => entry.kind === "notice" && /error|limit/.test(entry.topic));
  const last = items.slice(0, failure).findLast(({ entry }) => entry.kind === "user" || entry.kind === "tool");
  const entry = last && present(last, true);
  if (entry?.kind !== "user" || entry.images || (entry.command && entry.text.startsWith("!")))
    return courier.send(watch, GO_ON, { key });
  return courier.send(watch, entry.text, { key, pasted: store.wasPasted(watch.id, digestOf(entry.text)) });
}

export function compact(courier: Courier, watch: PaneWatch): Promise<Receipt> {
  if (!watch.adapter) throw new ApiError(409, "no_agent", "A shell has no conversation to compact.");
  return courier.send(watch, `/${watch.adapter.compactCommand}`);
}

/** Sorted. Of two with one name the later counts, as a project's does over the user's. */
export function commandsOf({ adapter, cwd, env }: PaneWatch): Command[] {
  const byName = new Map(adapter?.commands(cwd, env).map((command) => [command.name, command]));
  return [...byName.values()].sort((a, b) => a.name.localeCompare(b.name, "en"));
}
