/** Puts tmuster and one peer through the same thing. */
import type { Bench } from "./measure.ts";
import type { Lists, Peer, Terminals } from "./peers/peer.ts";
import { tmuster } from "./peers/tmuster.ts";

/** One value for each side. The peer's is absent where it is not installed. */
export type Sides<T> = [ours: T, theirs?: T];

export function contestants<Serves extends Lists | Terminals>(peer: Peer<Serves> | undefined): Sides<Peer<Serves>> {
  // tmuster serves both.
  const ours = tmuster as Peer<Lists | Terminals> as Peer<Serves>;
  return peer ? [ours, peer] : [ours];
}

/** Runs `job` for one side after the other, in shuffled order. */
export async function inTurn<T, Result>(
  { random }: Bench,
  sides: Sides<T>,
  job: (side: T) => Result | Promise<Result>,
): Promise<Sides<Result>> {
  const results: Result[] = [];
  for (const [index, side] of random.shuffle([...sides.entries()])) results[index] = await job(side as T);
  return results as Sides<Result>;
}

/** Takes one sample of each side in each round, and gives each side's samples. */
export async function interleave<T, Round, Sample>(
  bench: Bench,
  sides: Sides<T>,
  rounds: Round[],
  sample: (side: T, round: Round) => Promise<Sample>,
): Promise<Sides<Sample[]>> {
  const taken: Sides<Sample>[] = [];
  for (const round of rounds) taken.push(await inTurn(bench, sides, (side) => sample(side, round)));
  return sides.map((_, index) => taken.map((round) => round[index])) as Sides<Sample[]>;
}

export function figures<T>([ours, theirs]: Sides<T>, of: (side: T) => number): { ours: number; theirs?: number } {
  return { ours: of(ours), theirs: theirs === undefined ? undefined : of(theirs) };
}
