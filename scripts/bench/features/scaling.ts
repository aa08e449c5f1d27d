/** Runs features at a usual size and at ten times that. */
import assert from "node:assert/strict";
import type { World } from "../../../test/harness/world.ts";
import { figures, interleave, inTurn } from "../contest.ts";
import type { Bench, Scaling, Unit } from "../measure.ts";
import { median } from "../samples.ts";

export interface Probe {
  feature: string;
  unit: Unit;
  samples: number;
  take(): Promise<number>;
}

/** Times `job`. `check` throws if a result is wrong, and is not timed. */
export function timed<T>(
  feature: string,
  samples: number,
  job: () => Promise<T>,
  check: (result: T) => unknown,
): Probe {
  const take = async (): Promise<number> => {
    const start = performance.now();
    const result = await job();
    const time = performance.now() - start;
    await check(result);
    return time;
  };
  return { feature, unit: "ms", samples, take };
}

/** `prepare` gives the same probes for either size. */
export async function atBothSizes(
  bench: Bench,
  size: number,
  of: string,
  prepare: (size: number) => Probe[] | Promise<Probe[]>,
): Promise<Scaling[]> {
  const sides = await inTurn(bench, [size, size * 10], prepare);
  const sizes = `${size.toLocaleString("en-US")} and ${(size * 10).toLocaleString("en-US")} ${of}`;
  const rows: Scaling[] = [];
  for (const [index, { feature, unit, samples }] of sides[0].entries()) {
    const rounds = Array.from({ length: samples });
    const taken = await interleave(bench, sides, rounds, (probes) => (probes[index] as Probe).take());
    const { ours: usual, theirs: tenfold = NaN } = figures(taken, median);
    rows.push({ feature, unit, sizes, usual, tenfold });
  }
  return rows;
}

/** The output of a `tmuster` command, which must succeed. */
export async function cli(world: World, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await world.cli(args);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}
