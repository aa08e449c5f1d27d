/** From a real CLI drawing an approval to that prompt, with its options, at a client, among 100 other sessions. */
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { EventFrame } from "../../../shared/model/frames.ts";
import type { Prompt } from "../../../shared/model/prompt.ts";
import { until } from "../../../test/harness/world.ts";
import { Connection } from "../client/connection.ts";
import { PaneTap } from "../client/pane-tap.ts";
import { newSession, openShells } from "../inputs/shells.ts";
import type { Bench, Comparison, Measure } from "../measure.ts";
import { type Lists, type Running, serve } from "../peers/peer.ts";
import { tmuster } from "../peers/tmuster.ts";
import { figure } from "../report.ts";
import { median, percentile } from "../samples.ts";
import { scoped } from "../scope.ts";
import { timesToNotice } from "./new-session.ts";

const SESSIONS = 100;
const SAMPLES = 20;
/** tmux tells of output and titles once in this time. */
const CLOCK_MS = 1000;
/** The model thinks at least this long, so that the looks that follow the last answer cannot find the next dialog. */
const THINK_MS = 1500;
const START_MS = 90_000;

/** `ready` is in the CLI's empty input box, and `asks` is among its dialog's options. */
const CLIS = [
  { agent: "claude", label: "Claude Code", ready: /for shortcuts/, asks: /1\. Yes/ },
  { agent: "codex", label: "Codex", ready: /for shortcuts/, asks: /1\. Yes, proceed/ },
  { agent: "opencode", label: "OpenCode", ready: /Ask anything/, asks: /Allow once/ },
  { agent: "gemini", label: "Gemini CLI", ready: /Type your/, asks: /Allow once/ },
];

function timesToInbox(bench: Bench, { world, events }: Running<Lists>, cli: (typeof CLIS)[number]): Promise<number[]> {
  const { agent: s, ready, asks } = cli;
  return scoped(async (scope) => {
    const cwd = world.project(s);
    await world.tmux(...newSession(s));
    const tap = await new PaneTap().open(scope, world, s);
    await world.type(`=${s}:`, `cd ${cwd} && ${s}`);
    await until(
      () => ready.test(tap.text),
      () => `the input box in:\n${tap.text}`,
      START_MS,
    );
    await world.session(s, ({ agent }) => agent === s);

    let prompt: Prompt | undefined;
    const client = new Connection(scope, events, (data, _, done) => {
      const frame = JSON.parse(data.toString()) as EventFrame;
      if (frame.type === "session" && frame.session.name === s) prompt = frame.session.prompt;
      done();
    });
    const model = new EventEmitter().setMaxListeners(SAMPLES);
    const rounds = bench.random.spread(SAMPLES, CLOCK_MS).map((phase) => ({ phase, file: `f${bench.random.hex(8)}` }));
    const steps = rounds.map(({ file }) => ({
      wait: once(model, file),
      tools: [{ shell: `touch ${file}`, approval: true }],
    }));
    world.model.on(`Make files, ${s}`, [...steps, { text: "Made." }]);
    await world.api.send({ s, text: `Make files, ${s}` });
    await until(
      () => world.model.prompts.some(({ text }) => text.includes(`Make files, ${s}`)),
      "the model to be asked",
    );

    const times = [];
    for (const { phase, file } of rounds) {
      await sleep(THINK_MS);
      await sleep((phase + CLOCK_MS - (Date.now() % CLOCK_MS)) % CLOCK_MS);
      const shows = (): boolean => !!prompt?.options.length && prompt.text.includes(file);
      const both = Promise.all([tap.draws(asks), client.when(shows, `the prompt for ${file} of ${s}`)]);
      model.emit(file);
      const [drawn, shown] = await both;
      times.push(shown - drawn);
      const allow = prompt?.options.find(({ effect }) => effect === "allow");
      assert(prompt && allow, "The prompt cannot be allowed.");
      await world.api.answer({ s, prompt: prompt.id, option: allow.id });
      await until(() => existsSync(join(cwd, file)), `the allowed command to make ${file}`);
    }
    await world.api.stop({ s });
    bench.note(
      `${cli.label}: ${times
        .toSorted((a, b) => a - b)
        .map((time) => figure(time))
        .join(" ")} ms`,
    );
    return times;
  });
}

export const dialog: Measure = async (bench) => {
  const theirs = bench.agentboard && median(await timesToNotice(bench, bench.agentboard));
  const hub = await serve(bench.scope, tmuster, (world) => openShells(world, SESSIONS));
  const rows: Comparison[] = [];
  for (const cli of CLIS) {
    const times = await timesToInbox(bench, hub, cli);
    rows.push({
      measure: `A dialog of ${cli.label} reaches the inbox, among 100`,
      unit: "ms",
      ours: median(times),
      p95: percentile(times, 95),
      peer: "agentboard, a new session",
      theirs,
      target: { better: 4 },
    });
  }
  return rows;
};
