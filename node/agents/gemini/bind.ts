/** Which conversation a Gemini CLI pane holds. It keeps no file open, so there are only its arguments and its screen. */
import { join } from "node:path";
import type { Binding, Evidence, Signal } from "../adapter.ts";
import { firstRecord, modifiedAt, namesIn, readText } from "../files.ts";
import { object, parseObject, string } from "../json.ts";
import { agreement, isResuming, promptsShown } from "../recognition.ts";
import { readRows } from "../screen.ts";
import { inputRow } from "./screen.ts";
import { geminiHome } from "./settings.ts";

const STATES: Record<string, Signal["state"]> = { "◇": "idle", "✦": "busy", "⏲": "busy", "✋": "waiting" };
const PROMPT_MARK = " > ";
/** `ps` gives start times in whole seconds. */
const START_SLACK_MS = 2000;

/**
 * Only a file that has been written since the process started can be its own, unless its arguments name its id.
 * A file that they name is the one that it was copied from.
 */
function filesOf({ env, cwd, processes }: Evidence, named: string | undefined): string[] {
  const home = geminiHome(env);
  const slug = string(object(parseObject(readText(join(home, "projects.json")))?.projects)[cwd]);
  if (!slug) return [];
  const folder = join(home, "tmp", slug, "chats");
  const since = (processes[0]?.startedAt ?? 0) - START_SLACK_MS;
  return namesIn(folder)
    .filter((name) => /^session-.*\.jsonl$/.test(name))
    .map((name) => join(folder, name))
    .filter((path) => !processes[0]?.argv.some((arg) => arg.replace("--session-file=", "") === path))
    .filter((path) => modifiedAt(path) >= since || path.endsWith(`-${named?.slice(0, 8)}.jsonl`))
    .sort((a, b) => modifiedAt(b) - modifiedAt(a));
}

export async function bind(evidence: Evidence): Promise<Binding> {
  const { view, previous, pick } = evidence;
  const state = STATES[view.title.trimStart()[0] ?? ""];
  const signal = state && { state };
  const named = /(?:--session-id|--resume|-r)[= ]([\da-f-]{36})/.exec(evidence.processes[0]?.argv.join(" ") ?? "")?.[1];
  const rows = readRows(view.lines).map(({ text }) => text);
  const history = rows.slice(0, inputRow(rows, view.cursor));
  const bare = !history.some((row) => /^( > [^/]|✦ )/.test(row));
  const blank = state === "idle" && history.length < rows.length && bare;

  const read = filesOf(evidence, named).map(async (path) => {
    const [header, said] = await Promise.all([firstRecord(path), evidence.recall(path)]);
    // A file that another Gemini deleted is made again with no header, and keeps only the start of the id.
    const id = string(header.sessionId) ?? path.slice(-14, -6);
    const startedAt = Date.parse(string(header.startTime) ?? "") || 0;
    return { id, path, startedAt, last: said.prompts.at(-1), score: agreement(history, PROMPT_MARK, said) };
  });
  // A resume also leaves a file that holds only the header.
  const all = (await Promise.all(read)).filter(
    (one, _, others) => one.last !== undefined || !others.some(({ id, last }) => id === one.id && last),
  );
  const best = Math.max(0, ...all.map(({ score }) => score));
  // Its first input box is thrown away, with what was typed into it, when the resumed conversation is drawn.
  const loading = bare && best === 0 && isResuming(evidence, /^(-r|--resume|--session-file)(=|$)/);
  const mine = (id: string): boolean => id === previous?.id || id === named;
  const free = all.filter(({ id }) => mine(id) || !evidence.heldElsewhere(id));
  const known = free.find(({ id }) => id === previous?.id) ?? free.find(({ id }) => id === named);

  const agreeing = (best > 1 ? all : free).filter(({ score }) => best > 0 && score === best);
  // A blank screen is a fresh start or a /clear, and either makes a file with no prompt in it.
  const unused = blank
    ? free.filter(({ last, startedAt }) => last === undefined && startedAt >= (known?.startedAt ?? 0))
    : [];
  const likely = agreeing.length ? agreeing : known && known.last === undefined ? [known] : unused;
  const stays = known && (likely.length === 0 || likely.includes(known));
  const bound = stays ? known : likely.length === 1 ? likely[0] : free.find(({ id }) => id === pick?.id);
  if (bound) {
    const link = bound.id === named ? "exact" : bound.id === pick?.id ? "picked" : "inferred";
    return { signal, loading, conversation: { id: bound.id, path: bound.path, link } };
  }
  const used = free.flatMap(({ id, last }) => (last === undefined ? [] : { id, preview: last }));
  return {
    signal,
    loading,
    candidates: used.length > 0 && promptsShown(history, PROMPT_MARK).length > 0 ? used : undefined,
  };
}
