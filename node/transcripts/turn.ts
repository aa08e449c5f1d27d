/** How the last turn stands. */
import type { Fact, TurnState } from "../agents/fact.ts";

export interface Turn {
  state: TurnState | "none";
  /** When it came to stand so. */
  at: number;
}

export const NO_TURN: Turn = { state: "none", at: 0 };

export function hasFailed(turn: Turn | undefined): boolean {
  return turn?.state === "error" || turn?.state === "limit";
}

export function nextTurn(turn: Turn, { state }: Extract<Fact, { type: "turn" }>, at = turn.at): Turn {
  if (state !== "ended") return { state, at };
  return turn.state === "open" || turn.state === "none" ? { state: "complete", at } : turn;
}
