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
  /** Since when the CLI has said that it waits, while its input box shows. */
  unseenWaitSince?: number;
  turn: Turn;
  seenAt: number;
  now: number;
}

export interface Standing {
  status: Status;
  reason?: Reason;
  /** The time of what awaits a look. */
  mark?: number;
  because: string;
}

const REASONS = { complete: "done", error: "error", limit: "limit" } as const;

/** Whether the user is being asked something. The signal comes before the dialog is drawn, and stays after it has gone. */
export function isAsking({
  signal,
  screen,
  unseenWaitSince,
  now,
}: Pick<Signals, "signal" | "screen" | "unseenWaitSince" | "now">): boolean {
  if (screen.kind === "dialog") return true;
  return signal?.state === "waiting" && (screen.kind === "unknown" || now - (unseenWaitSince ?? now) > SIGNAL_LAG_MS);
}

export function statusOf(signals: Signals): Standing {
  const { exitedAt, startedAt, signal, screen, turn, seenAt, now } = signals;
  const idle = (because: string): Standing => ({ status: "idle", because });
  const working = (because: string): Standing => ({ status: "working", because });
  if (exitedAt !== undefined) {
    const exited = { reason: "exited", because: "Its program has ended." } as const;
    return exitedAt > seenAt ? { status: "review", mark: exitedAt, ...exited } : { status: "idle", ...exited };
  }
  // An interrupt is recorded a moment before the screen is drawn again.
  if (screen.limit && turn.state !== "interrupted") {
    const held = { reason: "limit", because: "Its screen says that a usage limit holds up the turn." } as const;
    const seen = turn.state !== "none" && turn.at <= seenAt && screen.kind !== "dialog";
    return seen ? { status: "idle", ...held } : { status: "review", mark: turn.at || undefined, ...held };
  }
  if (isAsking(signals)) {
    const because =
      screen.kind === "dialog" ? "A dialog is on its screen." : "The CLI says that it waits for an answer.";
    return { status: "review", reason: "prompt", because };
  }
  if (signal && signal.state !== "idle") return working("The CLI says that a turn is under way.");
  if (!signal && "busy" in screen && screen.busy) return working("Its screen offers to interrupt a turn.");
  // A resumed conversation's last turn is not news, even one that a crash left open.
  if (turn.at < startedAt) return idle("No agent has had a turn here since it started.");
  switch (turn.state) {
    case "open":
      // An Esc before the first token leaves the turn open for good, and only the signal tells.
      return !signal || now - Math.max(signal.since ?? 0, turn.at) < SIGNAL_LAG_MS
        ? working("The transcript's last turn has not ended.")
        : idle("The last turn never ended, but the CLI says that it is idle.");
    case "complete":
    case "error":
    case "limit":
      if (turn.at <= seenAt) return idle("The last turn has ended, and has been seen.");
      return {
        status: "review",
        reason: REASONS[turn.state],
        mark: turn.at,
        because: "The last turn has ended, and nobody has seen it yet.",
      };
    case "interrupted":
    case "none":
      return idle("The last turn was interrupted.");
  }
}
