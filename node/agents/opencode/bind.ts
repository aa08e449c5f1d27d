/** Which session an OpenCode pane holds. Nothing passive links the two, so it goes by the title and the screen. */
import type { Binding, Evidence } from "../adapter.ts";
import { infer, isResuming } from "../recognition.ts";
import { lastBlock } from "./screen.ts";
import { databaseOf, sessionsIn } from "./store.ts";

const PROMPT_MARK = "  ┃  ";
const RESUME_FLAG = /^(-s|--session|-c|--continue)(=|$)/;
const TESTED_MAJOR = "1";

export async function bind(evidence: Evidence): Promise<Binding> {
  const { view, pick, env, cwd } = evidence;
  const database = databaseOf(env);
  const watch = `${database}-wal`;
  const block = lastBlock(view);
  // The home screen has no session until the first prompt. It also shows on the way to a session that is resumed.
  const home = block?.rows[1]?.startsWith("Ask anything");
  const drawn = !home && block?.history.some((row) => row.trim());
  if (!drawn && isResuming(evidence, RESUME_FLAG)) return { watch, loading: true };
  if (home) return { watch, fresh: true };

  // A long title is cut. It is plain "OpenCode" until the session has one, and may be switched off.
  const label = view.title;
  const title = /^OC \| (.*?)(?:…|\.\.\.)?$/.exec(label)?.[1] ?? (label === "OpenCode" ? "New session - " : "");
  // A session gets its title a moment before the pane does.
  const justTitled = label === "OpenCode" ? evidence.previous?.id : undefined;
  const sessions = sessionsIn(database, cwd, title).filter(
    (one) => one.title.startsWith(title) || one.id === justTitled,
  );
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
