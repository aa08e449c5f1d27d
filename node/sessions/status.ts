/** A session's status: one pure function of its signals. */
import type { Reason, Status } from "../../shared/model/session.ts";
import type { Screen, Signal } from "../agents/adapter.ts";
import type { Turn } from "../transcripts/turn.ts";

/** A CLI says "idle" up to 0.2 s before it writes the turn's last record, and "busy" a little after the first. */
export const SIGNAL_LAG_MS = 700;

export interface Signals {
  /** When the agent, or the pane's own program, was found to have ended. */
  exitedAt: number | undefined;
  /** When the agent's process started. */
  startedAt: number;
  signal: Signal | undefined;
  screen: Screen;
  turn: Turn;
  seenAt: number;
  now: number;
}

export interface Standing {
  status: Status;
  reason?: Reason;
  /** The time of what awaits a look. */
  mark?: number;
}

const REASONS = { complete: "done", error: "error", limit: "limit" } as const;

export function statusOf({ exitedAt, startedAt, signal, screen, turn, seenAt, now }: Signals): Standing {
  if (exitedAt !== undefined) {
    return exitedAt > seenAt
      ? { status: "review", reason: "exited", mark: exitedAt }
      : { status: "idle", reason: "exited" };
  }
  if (signal?.state === "waiting" || screen.kind === "dialog") return { status: "review", reason: "prompt" };
  if (signal?.state === "busy" || (!signal && "busy" in screen && screen.busy)) return { status: "working" };
  // A resumed conversation's last turn is not news, even one that a crash left open.
  if (turn.at < startedAt) return { status: "idle" };
  switch (turn.state) {
    case "open":
      // An Esc before the first token leaves the turn open for good, and only the signal tells.
      return { status: !signal || now - Math.max(signal.since ?? 0, turn.at) < SIGNAL_LAG_MS ? "working" : "idle" };
    case "complete":
    case "error":
    case "limit":
      return turn.at > seenAt ? { status: "review", reason: REASONS[turn.state], mark: turn.at } : { status: "idle" };
    case "interrupted":
    case "none":
      return { status: "idle" };
  }
}
