/** Prints the figures as Markdown, laid out as Prettier would. */
import { format } from "prettier";
import type { Comparison, Scaling, Unit } from "./measure.ts";

export function figure(value: number, unit?: Unit): string {
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return `${value.toLocaleString("en-US", digits)}${unit ? ` ${unit}` : ""}`;
}

function verdict({ ours, theirs, target, unit }: Comparison): [ratio: string, target: string, result: string] {
  const result = (met: boolean): string => (met ? "met" : "**missed**");
  if ("under" in target) return ["", `under ${figure(target.under, unit)}`, result(ours < target.under)];
  const wanted = "better" in target ? `${target.better}x less` : `within ${target.within}x`;
  if (theirs === undefined) return ["", wanted, "skipped"];
  const ratio = ours < theirs ? `${figure(theirs / ours)}x less` : `${figure(ours / theirs)}x as much`;
  return [ratio, wanted, result("better" in target ? ours * target.better <= theirs : ours <= theirs * target.within)];
}

function table(head: string[], rows: string[][]): string {
  return rows.length ? [head, head.map(() => "-"), ...rows].map((cells) => `|${cells.join("|")}|`).join("\n") : "";
}

export function report(rows: (Comparison | Scaling)[], conditions: string[]): Promise<string> {
  const comparisons = rows
    .filter((row) => "measure" in row)
    .map((row) => [
      row.measure,
      figure(row.ours, row.unit) + (row.p95 === undefined ? "" : ` (p95 ${figure(row.p95)})`),
      `${row.peer}: ${row.theirs === undefined ? "not installed" : figure(row.theirs, row.unit)}`,
      ...verdict(row),
    ]);
  const scalings = rows
    .filter((row) => "feature" in row)
    .map(({ feature, sizes, usual, tenfold, unit }) => [
      feature,
      sizes,
      figure(usual, unit),
      figure(tenfold, unit),
      `${(tenfold / usual).toFixed(1)}x`,
    ]);
  const blocks = [
    table(["Measure", "tmuster", "Peer", "Ratio", "Target", "Result"], comparisons),
    table(["Feature", "Sizes", "Usual", "Ten times", "Growth"], scalings),
    conditions.map((line) => `- ${line}`).join("\n"),
  ];
  return format(blocks.join("\n\n"), { parser: "markdown" });
}
