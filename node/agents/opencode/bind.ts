/** Which session an OpenCode pane holds. Nothing passive links the two, so it goes by the title and the screen. */
import type { Binding, Evidence } from "../adapter.ts";
import { infer } from "../recognition.ts";
import { lastBlock } from "./screen.ts";
import { databaseOf, sessionsIn } from "./store.ts";

const PROMPT_MARK = "  ┃  ";
/** It passes its home screen on the way to a session that it resumes. */
const RESUME_MS = 60_000;
const TESTED_MAJOR = "1";

export async function bind(evidence: Evidence): Promise<Binding> {
  const { view, pick, env, cwd } = evidence;
  const database = databaseOf(env);
  const watch = `${database}-wal`;
  const block = lastBlock(view);
  // The home screen, where there is no session until the first prompt.
  if (block?.rows[1]?.startsWith("Ask anything")) {
    const [{ argv = [], startedAt = 0 } = {}] = evidence.processes;
    const resuming =
      argv.some((arg) => /^(-s|--session|-c|--continue)(=|$)/.test(arg)) && Date.now() - startedAt < RESUME_MS;
    return resuming && !evidence.boundBefore ? { watch, loading: true } : { watch, fresh: true };
  }

  // A long title is cut. It is plain "OpenCode" until the session has one, and may be switched off.
  const label = view.title;
  const title = /^OC \| (.*?)(?:…|\.\.\.)?$/.exec(label)?.[1] ?? (label === "OpenCode" ? "New session - " : "");
  const sessions = sessionsIn(database, cwd, title).filter((session) => session.title.startsWith(title));
  const untested = sessions.find(({ version }) => version.split(".")[0] !== TESTED_MAJOR);
  if (untested && untested === sessions[0]) {
    return {
      notice: `OpenCode ${untested.version} is untested; tmuster reads the conversations of version ${TESTED_MAJOR}.`,
    };
  }
  const pool = sessions.map((session) => ({ ...session, named: label.startsWith("OC | ") }));
  const { inferred, lastPrompts } = await infer(pool, block?.history ?? [], PROMPT_MARK, evidence);
  const picked = pool.find(({ id }) => id === pick?.id && label === pick.label);
  const bound = picked ?? inferred;
  const candidates = pool.map(({ id, title: name }) => ({ id, title: name, preview: lastPrompts.get(id) }));
  return {
    watch,
    label,
    conversation: bound && { id: bound.id, path: bound.path, link: picked ? "picked" : "inferred" },
    candidates: block && candidates.length > Number(!!inferred) ? candidates : undefined,
  };
}
