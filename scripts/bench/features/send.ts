/** From a send to its receipt, with the real CLIs. */
import assert from "node:assert/strict";
import type { Receipt } from "../../../shared/model/session.ts";
import type { Measure } from "../measure.ts";
import { atBothSizes, cli, timed } from "./scaling.ts";

const SAMPLES = 5;
const AGENTS = [
  { s: "claude", label: "Claude Code" },
  { s: "codex", label: "Codex" },
] as const;

export const sendFeatures: Measure = async (bench) => {
  const world = await (await bench.scope.machine()).startHub();
  const marks = new Map<string, string | undefined>();
  for (const { s } of AGENTS) {
    await world.launch(s, s);
    marks.set(s, (await world.talk(s, "Hello")).mark);
  }
  return atBothSizes(bench, 500, "characters", (length) =>
    AGENTS.flatMap(({ s, label }) => {
      let text = "";
      const next = (): string => (text = bench.random.prose(length));
      const check = async ({ state, reason }: Receipt): Promise<void> => {
        if (state !== "delivered") assert.fail(`${state}: ${reason}\n${(await world.api.output({ s })).output}`);
        const over = await world.session(s, ({ mark }) => mark && mark !== marks.get(s));
        marks.set(s, over.mark);
        assert.equal(world.model.prompts.filter((prompt) => prompt.text.includes(text)).length, 1);
      };
      const byCli = async (): Promise<Receipt> => JSON.parse(await cli(world, "send", "--json", s, next()));
      return [
        timed(`Send to ${label}, API`, SAMPLES, () => world.api.send({ s, text: next() }), check),
        timed(`\`tmuster send\` to ${label}`, SAMPLES, byCli, check),
      ];
    }),
  );
};
