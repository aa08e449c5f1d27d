/** Names one conversation: a session's own, or that of one of its subagents. */

export interface Thread {
  node: string;
  s: string;
  subagent?: string;
}

/** The fields that the node's operations take. */
export function targetOf({ s, subagent }: Thread): { s: string; subagent?: string } {
  return { s, subagent };
}
