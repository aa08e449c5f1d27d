/** Names one conversation: a session's own, or that of one of its subagents. */

export interface Thread {
  node: string;
  s: string;
  subagent?: string;
  cwd: string;
}

/** A path inside the session's folder, as seen from there. Any other text is left alone. */
export function relative(path: string, { cwd }: Pick<Thread, "cwd">): string {
  return path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path;
}

/** The fields that the node's operations take. */
export function targetOf({ s, subagent }: Thread): { s: string; subagent?: string } {
  return { s, subagent };
}
