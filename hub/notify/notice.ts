/** What a notification says. */
import type { Choice, Notice } from "../../shared/api/hub.ts";
import { OWN_NODE } from "../../shared/model/limits.ts";
import type { Reason, Session } from "../../shared/model/session.ts";

/** At four bytes a character, these leave half of a push's 4 KB for the rest. A lock screen shows less. */
const NAME_CHARS = 64;
const BODY_CHARS = 400;

const REASONS: Record<Reason, { choice: Choice; words: string }> = {
  prompt: { choice: "prompt", words: "needs an answer" },
  done: { choice: "done", words: "has finished" },
  error: { choice: "error", words: "ran into an error" },
  limit: { choice: "error", words: "has reached a usage limit" },
  exited: { choice: "exited", words: "has exited" },
};

export const TEST_NOTICE: Notice = {
  title: "Notifications work",
  body: "This device will hear when a session needs you.",
  tag: "test",
  link: "#/settings",
};

/** Also drops what JSON would spend six bytes on, and the marks that can make a command read backward. */
function cut(text: string, limit: number): string {
  const chars = [...text.replace(/[^\P{Cc}\n]|[\p{Cs}\p{Bidi_Control}]/gu, " ").trim()];
  return chars.length > limit ? `${chars.slice(0, limit - 1).join("")}…` : chars.join("");
}

/** The dashboard's name for a session. */
export function keyOf({ node, id }: { node: string; id: string }): string {
  return `${encodeURIComponent(node)}/${encodeURIComponent(id)}`;
}

export function choiceOf({ reason = "done" }: Session): Choice {
  return REASONS[reason].choice;
}

export function noticeOf(session: Session, reminder: boolean): Notice {
  const { name, node, reason = "done", prompt, detail, folder } = session;
  return {
    title: `${cut(name, NAME_CHARS)} ${node === OWN_NODE ? "" : `on ${node} `}${reminder ? "still " : ""}${REASONS[reason].words}`,
    body: cut(prompt?.text || detail || folder, BODY_CHARS),
    tag: keyOf(session),
    link: `#/s/${keyOf(session)}`,
  };
}
