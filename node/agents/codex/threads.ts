/** Codex's own index of threads, opened read-only. */
import { join } from "node:path";
import { query } from "../database.ts";
import { namesIn } from "../files.ts";
import { string } from "../json.ts";

export interface Thread {
  id: string;
  /** A rewind moves it to a new file. */
  path?: string;
  cwd?: string;
  name?: string;
  preview?: string;
  subagent?: boolean;
  fromDaemon?: boolean;
}

/** `id` may be the start of one. A thread enters the index at its first prompt, and older versions have no index. */
export function findThread(home: string, id: string): Thread | undefined {
  const versions = namesIn(home).flatMap((name) => /^state_(\d+)\.sqlite$/.exec(name)?.[1] ?? []);
  const index = join(home, `state_${Math.max(0, ...versions.map(Number))}.sqlite`);
  const [row = {}] = query(index, "SELECT * FROM threads WHERE id >= @id AND id < @id || '~' LIMIT 1", { id });
  if (typeof row.id !== "string") return undefined;
  return {
    id: row.id,
    path: string(row.rollout_path),
    cwd: string(row.cwd),
    name: string(row.name) || undefined,
    preview: string(row.preview) || undefined,
    subagent: string(row.source)?.includes("subagent"),
    fromDaemon: row.source === "vscode",
  };
}
