/** Which conversation a Claude Code pane holds, from the file that each Claude process keeps under its pid. */
import { join } from "node:path";
import type { Process } from "../../processes/process.ts";
import type { Binding, Conversation, Evidence, Signal } from "../adapter.ts";
import { modifiedAt, namesIn, readText } from "../files.ts";
import { type Json, number, parseObject, string } from "../json.ts";
import { configFolder } from "./settings.ts";

/** `shell` means that the turn is over while a background command lives on. */
const STATES: Record<string, Signal["state"]> = { busy: "busy", waiting: "waiting", idle: "idle", shell: "idle" };
/** `ps` gives start times in whole seconds. */
const START_SLACK_MS = 2000;

interface PidFile {
  path: string;
  id: string;
  data: Json;
}

function readPidFile(path: string): PidFile[] {
  const data = parseObject(readText(path));
  const id = string(data?.sessionId);
  return data && id && /^[\w-]+$/.test(id) ? [{ path, id, data }] : [];
}

/** A killed Claude leaves its file behind, and its pid is used again. */
function belongsTo({ data }: PidFile, process: Process): boolean {
  if (process.startTicks && data.procStart) return data.procStart === process.startTicks;
  return number(data.startedAt) >= process.startedAt - START_SLACK_MS;
}

/** A project's folder name cannot be derived with certainty, so the file is found by id. An id can have two. */
function findTranscript(config: string, id: string): string | undefined {
  const projects = join(config, "projects");
  return namesIn(projects)
    .map((project) => join(projects, project, `${id}.jsonl`))
    .map((path) => ({ path, at: modifiedAt(path) }))
    .filter(({ at }) => at > 0)
    .sort((a, b) => b.at - a.at)[0]?.path;
}

function bindTo(file: PidFile, link: Conversation["link"], { env, previous }: Evidence): Binding {
  const since = number(file.data.statusUpdatedAt);
  const state = STATES[string(file.data.status) ?? ""];
  const known = previous?.id === file.id && previous.path && modifiedAt(previous.path) ? previous.path : undefined;
  const path = known ?? findTranscript(configFolder(env), file.id);
  return { conversation: { id: file.id, link, path }, signal: state && { state, since }, watch: file.path };
}

/**
 * The agents view (←) moves the conversation to a background process, and the pane can then show any such job.
 * Its own file stops following; only the pane's title names the job.
 */
function bindToJob(folder: string, evidence: Evidence): Binding {
  const label = evidence.view.title.replace(/^\P{L}\s/u, "");
  const jobs = namesIn(folder)
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => readPidFile(join(folder, name)))
    .filter(({ data }) => data.kind === "bg" && !data.spare && data.name === label);
  const picked = jobs.find(({ id }) => id === evidence.pick?.id && label === evidence.pick.label);
  const job = picked ?? (jobs.length === 1 ? jobs[0] : undefined);
  const candidates = jobs.map(({ id, data }) => ({ id, title: label, preview: string(data.cwd) }));
  return {
    ...(job && bindTo(job, picked ? "picked" : "inferred", evidence)),
    ...(jobs.length > 1 && { candidates, label }),
  };
}

export async function bind(evidence: Evidence): Promise<Binding> {
  const folder = join(configFolder(evidence.env), "sessions");
  const [own] = evidence.processes.flatMap((process) =>
    readPidFile(join(folder, `${process.pid}.json`)).filter((file) => belongsTo(file, process)),
  );
  if (!own) return {};
  return own.data.parkedJobId ? bindToJob(folder, evidence) : bindTo(own, "exact", evidence);
}
