import { expect, test } from "vitest";
import type { Entry } from "../../../shared/model/entry.ts";
import { fold } from "./fold.ts";
import { linesOf } from "./hunks.ts";

const at = (seconds: number) => ({ id: String(seconds), at: seconds * 1000, text: "" });
const tool = (seconds: number): Entry => ({ ...at(seconds), kind: "tool", name: "Bash", state: "done" });

test("only the running turn's tools stay unfolded, and waiting for the user is not counted as work", () => {
  const entries: Entry[] = [
    { ...at(0), kind: "user" },
    tool(1),
    tool(5),
    { ...at(42), kind: "assistant" },
    tool(43),
    tool(45),
    { ...at(900), kind: "user" },
    tool(901),
    { ...at(902), kind: "user", queued: true },
  ];
  expect(fold(entries, true).filter(({ kind }) => kind === "run")).toMatchObject([
    { live: false, ms: 41_000 },
    { live: false, ms: 2000 },
    { live: true },
  ]);
});

test("a patch's lines are numbered from their hunk, and not at all where it has no numbers", () => {
  const numbers = (patch: string) => linesOf(patch).map(({ number }) => number);
  expect(numbers("@@ -4,2 +7,3 @@\n a\n-b\n+c\n+d\n")).toEqual([undefined, 7, 5, 8, 9]);
  expect(numbers("@@\n-b\n+c")).toEqual([undefined, undefined, undefined]);
});
