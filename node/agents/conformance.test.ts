import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Entry } from "../../shared/model/entry.ts";
import type { PaneView } from "../tmux/panes.ts";
import { adapters, recognise } from "./index.ts";

describe.each(adapters)("$label", (adapter) => {
  const folder = join(import.meta.dirname, "../../test/fixtures", adapter.id);
  const recorded = (name: string) =>
    readdirSync(folder).map((version) => readFileSync(join(folder, version, name), "utf8"));
  const screens = recorded("screens.json").flatMap((json) => Object.entries<PaneView>(JSON.parse(json)));
  const records = recorded("records.jsonl").flatMap((lines) => lines.trim().split("\n"));

  test.each(screens)("reads its screen: %s", (name, view) => {
    expect(adapter.readScreen(view).kind).toBe(name.split(" ")[0]);
  });

  test("no text above a dialog makes it ready", () => {
    const dialogs = screens.filter(([name]) => name.startsWith("dialog")).map(([, view]) => view);
    const prose = fc.array(fc.constantFrom("❯ ", "› ", "› Ask Codex to do anything", "─".repeat(45), "", "text"), {
      maxLength: 6,
    });
    const check = fc.property(fc.constantFrom(...dialogs), prose, (view, lines) => {
      expect(
        adapter.readScreen({
          ...view,
          lines: [...lines, ...view.lines],
          cursor: { ...view.cursor, y: view.cursor.y + lines.length },
        }).kind,
      ).toBe("dialog");
    });
    fc.assert(check, { seed: 1, numRuns: 500 });
  });

  test("no text above an approval changes its command or what its options do", () => {
    const approvals = screens.filter(([name]) => name.startsWith("dialog for a command")).map(([, view]) => view);
    const decoys = [
      "  Would you like to make the following edits?",
      " Do you want to proceed?",
      "› 1. No",
      "❯ 1. No",
      "  2. Yes",
      "  $ ls",
      "",
    ];
    const check = fc.property(
      fc.constantFrom(...approvals),
      fc.array(fc.constantFrom(...decoys), { maxLength: 6 }),
      (view, lines) => {
        const dialog = adapter.readDialog({ ...view, lines: [...lines, ...view.lines] });
        expect(dialog).toMatchObject({ kind: "command", subject: "touch made", highlighted: 0 });
        expect(dialog?.options.map(({ effect }) => effect).join(" ")).toMatch(/^allow (allow-always )+deny$/);
      },
    );
    fc.assert(check, { seed: 1, numRuns: 300 });
  });

  test("knows its own records, and no other CLI does", () => {
    for (const record of records) expect(adapters.filter((one) => one.wrote(JSON.parse(record)))).toEqual([adapter]);
  });

  test("a record with any field replaced by anything still decodes to valid entries", () => {
    const check = fc.property(
      fc.constantFrom(...records),
      fc.nat(60),
      fc.jsonValue({ maxDepth: 2 }),
      (line, place, junk) => {
        let count = 0;
        const record = JSON.parse(line, (key, value) => (key && count++ === place ? junk : value));
        for (const fact of adapter.decode(record, "transcript.jsonl")) {
          if (fact.type === "entry") expect(Entry.safeParse({ ...fact.entry, id: "" }).error).toBeUndefined();
          if (fact.type === "action") expect(Entry.safeParse({ ...fact.tool, id: "" }).error).toBeUndefined();
        }
      },
    );
    fc.assert(check, { seed: 1, numRuns: 3000 });
  });

  test("the pastes for a text add up to that text, with no character cut in two", () => {
    const unit = fc.constantFrom("\n", "a", "🙂", ".png", " ", "x".repeat(150));
    const check = fc.property(
      fc.string({ unit, minLength: 1, size: "medium" }),
      fc.constantFrom(8, 40),
      (text, rows) => {
        const pastes = adapter.asTyped(text, rows);
        expect(pastes.map((paste) => Buffer.from(paste).toString()).join("")).toBe(text);
        expect(pastes).not.toContain("");
      },
    );
    fc.assert(check, { seed: 1 });
  });

  test("is recognised as it is launched, but not when it is only named or asked for its version", () => {
    const argv = [`/opt/bin/${adapter.program}`, ...adapter.launchArguments({ model: "m", systemPrompt: "-p --help" })];
    expect([argv, ["node", ...argv]].map(recognise)).toEqual([adapter, adapter]);
    for (const other of [
      ["vim", adapter.program],
      ["bash", "-c", adapter.program],
      [adapter.program, "--version"],
      [],
    ]) {
      expect(recognise(other)).toBeUndefined();
    }
  });
});
