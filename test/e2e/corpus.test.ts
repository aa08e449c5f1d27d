import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { adapters } from "../../node/agents/index.ts";
import { present, readPage } from "../../node/transcripts/page.ts";
import { Transcript } from "../../node/transcripts/transcript.ts";
import { run } from "../../shared/server/programs.ts";
import { EXECUTABLE } from "../harness/world.ts";

/** A folder of public transcripts, with an `expected.json` that gives the facts of each. */
const corpus = process.env.TMUSTER_TEST_CORPUS && resolve(process.env.TMUSTER_TEST_CORPUS);
const expected: Record<string, Record<string, unknown>> = corpus
  ? JSON.parse(readFileSync(join(corpus, "expected.json"), "utf8"))
  : {};

describe.skipIf(!corpus)("public transcripts (faults 27, 30 and 31)", () => {
  test.each(adapters.filter(({ journal }) => !journal))(
    "every $label file gives its expected facts, and the same chat at any page size",
    async (adapter) => {
      const files = Object.entries(expected).filter(([, facts]) => facts.agent === adapter.id);
      expect(files.length).toBeGreaterThan(0);
      for (const [name, facts] of files) {
        const path = join(corpus!, name);
        const summary = JSON.parse(
          await run(process.execPath, [EXECUTABLE, "transcript", path, "--summary", "--json"], {
            HOME: "/nonexistent",
          }),
        );
        expect({ ...summary, cliVersion: facts.cliVersion }, name).toEqual(facts);

        const transcript = new Transcript(adapter, path);
        const whole = (await readPage(transcript, 1000)).items.map((item) => present(item));
        expect(
          whole.filter((entry) => entry.kind === "user" && !entry.command),
          name,
        ).toHaveLength(summary.prompts);
        const paged = [];
        for (let before: string | null | undefined; before !== null;) {
          const page = await readPage(transcript, 7, before);
          paged.unshift(...page.items.map((item) => present(item)));
          before = page.before;
        }
        expect(paged, name).toEqual(whole);
      }
    },
  );
});
