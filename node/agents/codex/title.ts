/** Reads Codex's pane title, such as `⠇ Fix login | api` or `Ready | 01a2d6fe-7113-7d82-9b5c-2b2b3...`. */
import type { Signal } from "../adapter.ts";

export interface Title {
  signal: Signal | undefined;
  /** The start of the thread's id, if the title is set to show it. */
  id: string | undefined;
  /** The title without its moving parts. By default: the thread's name, once it has one, and the project. */
  label: string;
}

const SPINNER = /[\u2800-\u28ff] ?/g;
const ACTION_REQUIRED = /^\[ . \] Action Required( \| )?/;

export function readTitle(title: string): Title {
  const label = title.replace(ACTION_REQUIRED, "").replace(SPINNER, "").trim();
  const id = /(?:^|\| )([\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f-]{8,})/.exec(label)?.[1];
  const signal = (): Signal | undefined => {
    if (ACTION_REQUIRED.test(title)) return { state: "waiting" };
    // It also spins at start-up, and while it makes up the thread's name.
    if (id && /^(Ready|Starting)\b/.test(label)) return { state: "idle", starting: label.startsWith("Starting") };
    return /^[\u2800-\u28ff]/.test(title) ? { state: "busy" } : undefined;
  };
  return { signal: signal(), id, label };
}

/** A long name is cut, and ends in dots. */
export function namesThread(label: string, name: string | undefined): boolean {
  if (!name) return false;
  const cut = /^(.+?)(?:\.\.\.|…)(?: \||$)/.exec(label)?.[1];
  return `| ${label} |`.includes(`| ${name} |`) || (cut !== undefined && name.startsWith(cut));
}
