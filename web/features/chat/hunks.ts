/** Reads unified hunks into numbered lines. */
import type { Diff } from "../../../shared/model/entry.ts";

interface Line {
  kind: "hunk" | "added" | "removed" | "same";
  text: string;
  /** In the new file, or in the old one for a removed line. Unknown where the hunk has no numbers. */
  number?: number;
}

export function linesOf(patch: string): Line[] {
  let [before, after] = [NaN, NaN];
  const lines = patch.replace(/\n$/, "").split("\n");
  return lines.map((text) => {
    if (text.startsWith("\\")) return { kind: "hunk", text };
    if (text.startsWith("@@")) {
      const starts = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
      [before, after] = [Number(starts?.[1]), Number(starts?.[2])];
      return { kind: "hunk", text };
    }
    if (text.startsWith("-")) return { kind: "removed", text, number: before++ || undefined };
    if (text.startsWith("+")) return { kind: "added", text, number: after++ || undefined };
    before++;
    return { kind: "same", text, number: after++ || undefined };
  });
}

export function countChanges(diffs: Diff[]): { added: number; removed: number } {
  const count = (start: RegExp): number => diffs.reduce((sum, { patch }) => sum + (patch.match(start)?.length ?? 0), 0);
  return { added: count(/^\+/gm), removed: count(/^-/gm) };
}
