/** Which thread a Codex pane holds: by its title, by its open files, or, on the shared daemon, by what it shows. */
import { basename, join } from "node:path";
import type { Environment } from "../../../shared/server/programs.ts";
import type { Binding, Conversation, Evidence } from "../adapter.ts";
import { modifiedAt, namesIn } from "../files.ts";
import { infer, promptsShown } from "../recognition.ts";
import { readRows } from "../screen.ts";
import { idsOf, readHeader } from "./rollouts.ts";
import { codexHome } from "./settings.ts";
import { findThread, type Thread } from "./threads.ts";
import { namesThread, readTitle } from "./title.ts";

/** Whichever process has a thread loaded holds `<id>.lock` in here, from before the first prompt. */
const LOCKS = "thread-writer-locks";
const PROMPT_MARK = "› ";

const lockedId = (name: string): string[] => /^([\da-f-]{36})\.lock$/.exec(name)?.slice(1) ?? [];

function conversation({ id, path }: Thread, link: Conversation["link"]): Conversation {
  return { id, link, path: path && modifiedAt(path) ? path : undefined };
}

/** The threads that the pane's own process has open. Earlier threads and subagents stay open too. */
async function heldThreads(home: string, evidence: Evidence): Promise<Thread[]> {
  const files = (await Promise.all(evidence.processes.map(({ pid }) => evidence.openFiles(pid)))).flat().sort();
  const rollouts = new Map<string, string>();
  for (const path of files) {
    const ids = idsOf(path);
    if (ids) rollouts.set(ids.thread, path);
  }
  const locks = files.filter((path) => path.includes(`/${LOCKS}/`)).flatMap((path) => lockedId(basename(path)));
  const threads = [...new Set([...locks, ...rollouts.keys()])].map(async (id): Promise<Thread> => {
    const path = rollouts.get(id);
    return (
      findThread(home, id) ?? { id, path, subagent: !!path && typeof (await readHeader(path)).source === "object" }
    );
  });
  return (await Promise.all(threads)).filter(({ subagent }) => !subagent);
}

/** Those that the title names. Codex's default title ends in the project, and with no name in it the thread has none. */
function byTitle(threads: Thread[], label: string, cwd: string): Thread[] {
  const named = threads.filter(({ name }) => namesThread(label, name));
  if (named.length) return named;
  const project = label
    .split(" | ")
    .at(-1)
    ?.replace(/(\.\.\.|…)$/, "");
  return project && cwd.includes(`/${project}`) ? threads.filter(({ name }) => !name) : threads;
}

function bindHeld(home: string, held: Thread[], label: string, cwd: string): Conversation | undefined {
  const touchedAt = ({ id, path = "" }: Thread): number =>
    Math.max(modifiedAt(path), modifiedAt(join(home, LOCKS, `${id}.lock`)));
  const titled = byTitle(held, label, cwd);
  const [latest] = (titled.length ? titled : held).toSorted((a, b) => touchedAt(b) - touchedAt(a));
  return latest && conversation(latest, held.length === 1 ? "exact" : "inferred");
}

/** The daemon holds every pane's thread, and nothing passive links one to a pane. */
async function bindOnDaemon(home: string, label: string, evidence: Evidence): Promise<Binding> {
  const threads = namesIn(join(home, LOCKS))
    .flatMap(lockedId)
    .flatMap((id) => findThread(home, id) ?? [])
    .filter(({ subagent, cwd, name }) => !subagent && (cwd === evidence.cwd || namesThread(label, name)));
  const rows = readRows(evidence.view.lines).map(({ text }) => text);
  const history = rows.slice(
    0,
    rows.findLastIndex((text) => text.startsWith("›")),
  );
  const shownPrompts = promptsShown(history, PROMPT_MARK);

  // A name alone will do, unless the screen shows prompts that the thread never had.
  const named = ({ name }: Thread): boolean => namesThread(label, name) && shownPrompts.length === 0;
  const titled = byTitle(threads, label, evidence.cwd);
  // A thread gets its name a moment before the title does.
  const justNamed = ({ id }: Thread): boolean => id === evidence.previous?.id && !label.includes(" | ");
  const pool = threads
    .filter((thread) => titled.includes(thread) || justNamed(thread))
    .map((thread) => ({ ...thread, named: named(thread) }));
  const { inferred, lastPrompts } = await infer(pool, history, PROMPT_MARK, evidence);
  const { pick } = evidence;
  const picked = threads.find(({ id }) => id === pick?.id && label === pick.label);
  const started = shownPrompts.length > 0 || label.includes(" | ");
  const candidates = threads.map(({ id, name, preview }) => ({
    id,
    title: name,
    preview: (lastPrompts.get(id) ?? preview)?.slice(0, 200),
  }));
  return {
    conversation: picked ? conversation(picked, "picked") : inferred && conversation(inferred, "inferred"),
    candidates: started && candidates.length > Number(!!inferred) ? candidates : undefined,
    label,
  };
}

/** The daemon keeps a thread whose pane has died in a turn, and no other process can open it then. */
export function isOnDaemon(env: Environment, id: string): boolean {
  const home = codexHome(env);
  return !!findThread(home, id)?.fromDaemon && modifiedAt(join(home, LOCKS, `${id}.lock`)) > 0;
}

export async function bind(evidence: Evidence): Promise<Binding> {
  const home = codexHome(evidence.env);
  const { signal, id, label } = readTitle(evidence.view.title);
  const indexed = id && findThread(home, id);
  if (indexed) return { signal, conversation: conversation(indexed, "exact") };
  const held = await heldThreads(home, evidence);
  if (id) {
    const thread = held.find((one) => one.id.startsWith(id));
    return { signal, conversation: thread && conversation(thread, "exact") };
  }
  if (held.length) return { signal, conversation: bindHeld(home, held, label, evidence.cwd) };
  return { signal, ...(await bindOnDaemon(home, label, evidence)) };
}
