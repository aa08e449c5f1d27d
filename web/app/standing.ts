/** The words and signs for a session's agent and state, the same in every view. */
import type { Agent, Reason, Receipt, Session } from "../../shared/model/session.ts";
import { failedMessage } from "../features/composer/outbox.svelte.ts";
import type { Tone } from "../ui/Mark.svelte";
import { keyOf } from "./route.svelte.ts";

export const AGENT_NAMES: Record<Agent, string> = {
  claude: "Claude",
  codex: "Codex",
  opencode: "OpenCode",
  gemini: "Gemini",
  shell: "Shell",
};

export const RECEIPT_WORDS: Record<Receipt["state"], string> = {
  delivered: "Delivered",
  queued: "Queued",
  unconfirmed: "Not confirmed",
  refused: "Refused",
};

interface Standing {
  label: string;
  tone: Tone;
}

const REASONS: Record<Reason, Standing> = {
  prompt: { label: "Asking", tone: "ask" },
  done: { label: "Finished", tone: "new" },
  error: { label: "Error", tone: "bad" },
  limit: { label: "Usage limit", tone: "bad" },
  exited: { label: "Exited", tone: "bad" },
};

/** The first message that will not arrive unless the user acts. */
export function stuckSend(session: Session): Pick<Session["sends"][number], "state" | "preview"> | undefined {
  const failed = failedMessage(keyOf(session));
  if (failed) return { state: "refused", preview: failed.text.slice(0, 200) };
  return session.sends.find(({ state }) => state === "refused" || state === "unconfirmed");
}

export function needsUser(session: Session): boolean {
  return !session.stale && (session.status === "review" || stuckSend(session) !== undefined);
}

export function standingOf({ status, reason, stale }: Session): Standing {
  if (stale) return { label: "Stale", tone: "away" };
  if (status === "review") return REASONS[reason ?? "done"];
  if (status === "working") return { label: "Working", tone: "busy" };
  return reason ? { label: REASONS[reason].label, tone: "ended" } : { label: "Idle", tone: "idle" };
}
