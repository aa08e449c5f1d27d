/** Decides whether what a session now needs is news, or what it needed before. */
import type { Session } from "../../shared/model/session.ts";

/** A dialog can vanish while its pane is redrawn. One that comes back later than this is another. */
const REDRAW_MS = 3000;
/** A subject with such a note in it is mostly off the screen, and cannot be compared. */
const CUT = /\[…|off the screen/;

interface Need {
  /** When each push for it went out. */
  pushedAt: number[];
}

interface Asked extends Need {
  id: string | undefined;
  /** The question and its subject. Empty for an unknown dialog, whose screen can hold a clock or a spinner. */
  words: string[];
  changedAt: number | undefined;
  closedAt?: number;
}

/** Both are kept, since a finished turn that nobody has seen shows again after a dialog closes. */
export interface Needs {
  prompt?: Asked;
  outcome?: Need & { mark: string };
}

/** Without what wrapping changes: spaces, frames and the mark of a cut. */
const bare = (text = ""): string => text.replace(/[\s…\u2500-\u259f]+/g, "");

function askedIn({ prompt, changedAt }: Session): Asked {
  const subject = CUT.test(prompt?.subject ?? "") ? "" : prompt?.subject;
  const words = prompt && prompt.kind !== "unknown" ? [bare(prompt.question), bare(subject)] : [];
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

function withPrompt(before: Asked | undefined, asked: Asked, now: number): Asked {
  // A subagent's prompts leave no trace in the transcript, so only the pause tells two alike apart.
  if (!before || now - (before.closedAt ?? now) > REDRAW_MS || !isSame(before, asked)) return asked;
  // Two cuts of one text need not overlap, so the fullest reading is kept.
  const words = asked.words.join("").length > before.words.join("").length ? asked.words : before.words;
  return { ...asked, words, pushedAt: before.pushedAt };
}

/** Returns `needs` itself if there is nothing to store. */
export function withNews(needs: Needs, session: Session, now: number): Needs {
  const { prompt, outcome } = needs;
  if (session.reason === "prompt") return { outcome, prompt: withPrompt(prompt, askedIn(session), now) };
  const mark = `${session.reason} ${session.mark}`;
  if (session.status === "review" && mark !== outcome?.mark) return { outcome: { mark, pushedAt: [] } };
  return prompt && prompt.closedAt === undefined ? { outcome, prompt: { ...prompt, closedAt: now } } : needs;
}

export function openNeed(needs: Needs, { status, reason }: Session): Need | undefined {
  if (status !== "review") return undefined;
  return reason === "prompt" ? needs.prompt : needs.outcome;
}
