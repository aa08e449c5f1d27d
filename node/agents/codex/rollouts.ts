/** Codex's transcript files, which it calls rollouts, and how they continue one another. */
import { basename, join, resolve } from "node:path";
import type { Segment } from "../../transcripts/source.ts";
import { firstRecord, namesIn } from "../files.ts";
import { type Json, number, object, string } from "../json.ts";

/** Each fork or rewind adds one. */
const MAX_ANCESTORS = 200;

/** `rollout-<time>-<thread>.jsonl`, or `…<thread>_<rollout>.jsonl` after a rewind. Old ones may end in `.zst`. */
export function idsOf(path: string): { thread: string; rollout: string } | undefined {
  const [, thread, rollout] =
    /^rollout-.*?-([\da-f]{8}-[\da-f-]{27})(?:_([\da-f-]{36}))?\.jsonl(\.zst)?$/.exec(basename(path)) ?? [];
  return thread ? { thread, rollout: rollout ?? thread } : undefined;
}

/** Looks in the tree that holds `neighbour`: `sessions/YYYY/MM/DD`, newest first, then the archive. */
export function findRollout(neighbour: string, id: string): string | undefined {
  const search = (folder: string, depth: number): string | undefined => {
    for (const name of namesIn(folder).sort().reverse()) {
      const path = join(folder, name);
      const found = depth ? search(path, depth - 1) : idsOf(name)?.rollout === id && path;
      if (found) return found;
    }
    return undefined;
  };
  const home = resolve(neighbour, neighbour.includes("/archived_sessions/") ? "../.." : "../../../../..");
  return search(join(home, "sessions"), 3) ?? search(join(home, "archived_sessions"), 0);
}

export async function readHeader(path: string): Promise<Json> {
  return object((await firstRecord(path)).payload);
}

/** A fork or a rewind starts a file with no history, and names the part of another that came before. */
export async function ancestors(path: string): Promise<Segment[]> {
  const found: Segment[] = [];
  for (let child = path; found.length < MAX_ANCESTORS;) {
    const base = object((await readHeader(child)).history_base);
    const id = string(base.rollout_id ?? base.thread_id);
    const parent = id && findRollout(path, id);
    if (!parent || parent === child) break;
    found.unshift({ path: parent, end: number(base.end_byte_offset) });
    child = parent;
  }
  return found;
}
