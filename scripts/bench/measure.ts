/** What a measure is given, and what it gives back. */
import type { Random } from "./inputs/random.ts";
import type { Lists, Peer, Terminals } from "./peers/peer.ts";
import type { Scope } from "./scope.ts";

export interface Bench {
  scope: Scope;
  random: Random;
  /** Absent where they are not installed. */
  ttyd: Peer<Terminals> | undefined;
  agentboard: Peer<Lists> | undefined;
  /** Shows a figure behind a row, on stderr. */
  note(line: string): void;
}

export type Unit = "ms" | "ms/min" | "KB" | "MB";

/** `better`: at least that many times less than the peer. `within`: at most that many times more. `under`: in units. */
export type Target = { better: number } | { within: number } | { under: number };

/** A row of the first table. Less is better in all of them. */
export interface Comparison {
  measure: string;
  unit: Unit;
  ours: number;
  /** Shown beside a median. The target is not about it. */
  p95?: number;
  peer: string;
  /** Absent when the peer is skipped. */
  theirs?: number;
  target: Target;
}

/** A row of the second table. */
export interface Scaling {
  feature: string;
  unit: Unit;
  sizes: string;
  usual: number;
  tenfold: number;
}

export type Measure = (bench: Bench) => Promise<(Comparison | Scaling)[]>;
