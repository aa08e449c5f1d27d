/** Sums samples up. */

/** By nearest rank, so the result is always a sample that was taken. */
export function percentile(samples: number[], percent: number): number {
  const value = samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1];
  if (value === undefined) throw new Error("No sample was taken.");
  return value;
}

export const median = (samples: number[]): number => percentile(samples, 50);
