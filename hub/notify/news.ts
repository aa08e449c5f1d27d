/** Decides whether what a session now needs is news, or what it needed before. */
import type { Session } from "../../shared/model/session.ts";

interface Need {
  /** When each push for it went out. */
  pushedAt: number[];
}

interface Asked extends Need {
  id: string | undefined;
  /** The question and its subject. Empty for an unknown dialog, whose screen can hold a clock or a spinner. */
  words: string[];
  changedAt: number | undefined;
}

/** Both are kept, since a finished turn that nobody has seen shows again after a dialog closes. */
export interface Needs {
  prompt?: Asked;
  outcome?: Need & { mark: string };
}

/** Without what wrapping changes: spaces, frames and the mark of a cut. */
const bare = (text = ""): string => text.replace(/[\s…\u2500-\u259f]+/g, "");

function askedIn({ prompt, changedAt }: Session): Asked {
  const words = prompt && prompt.kind !== "unknown" ? [bare(prompt.question), bare(prompt.subject)] : [];
  return { id: prompt?.id, words, changedAt, pushedAt: [] };
}

/**
 * A prompt gets a new id on a resize, a tick or a restart, and a small pane shows only a part of its words. None of
 * those moves the transcript. An answer does, which tells the next prompt from this one even if it has the same words.
 */
function isSame(before: Asked, now: Asked): boolean {
  if (now.id !== undefined && now.id === before.id) return true;
  const overlap = (part: string, index: number): boolean => {
    const earlier = before.words[index] ?? "";
    return part.includes(earlier) || earlier.includes(part);
  };
  return now.changedAt === before.changedAt && now.words.every(overlap);
}

export function withNews(needs: Needs, session: Session): Needs {
  if (session.status !== "review") return needs;
  if (session.reason === "prompt") {
    const [before, now] = [needs.prompt, askedIn(session)];
    if (!before || !isSame(before, now)) return { ...needs, prompt: now };
    // Two cuts of one text need not overlap, so the fullest reading is kept.
    const words = now.words.join("").length > before.words.join("").length ? now.words : before.words;
    return { ...needs, prompt: { ...now, words, pushedAt: before.pushedAt } };
  }
  const mark = `${session.reason} ${session.mark}`;
  return needs.outcome?.mark === mark ? needs : { outcome: { mark, pushedAt: [] } };
}

export function openNeed(needs: Needs, { status, reason }: Session): Need | undefined {
  if (status !== "review") return undefined;
  return reason === "prompt" ? needs.prompt : needs.outcome;
}
