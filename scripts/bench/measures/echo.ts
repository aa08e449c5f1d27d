/** From a keystroke to its echo from bash, on loopback. */
import { setTimeout as sleep } from "node:timers/promises";
import { Viewer } from "../client/viewer.ts";
import { contestants, figures, interleave, inTurn } from "../contest.ts";
import { openShell, prompt } from "../inputs/shells.ts";
import type { Measure } from "../measure.ts";
import { serve } from "../peers/peer.ts";
import { figure } from "../report.ts";
import { median, percentile } from "../samples.ts";

const KEYS = 500;
const PAUSE_MS = 10;

export const echo: Measure = async (bench) => {
  const sides = await inTurn(bench, contestants(bench.ttyd), async (peer) => {
    const viewer = await Viewer.open(bench.scope, await serve(bench.scope, peer, openShell));
    return { viewer, line: `${prompt(0)} ` };
  });
  const samples = await interleave(bench, sides, [...bench.random.hex(KEYS)], async (side, key) => {
    await sleep(PAUSE_MS);
    side.line += key;
    const echoed = side.viewer.shows((screen) => screen.replaceAll("\n", "") === side.line, "the echo");
    const start = performance.now();
    side.viewer.type(key);
    return (await echoed) - start;
  });
  const tails = samples.map((times = []) => figure(percentile(times, 99), "ms"));
  bench.note(`p99: ${tails.join(" against ")}`);
  const measure = "Keystroke echo, median, loopback";
  return [{ measure, unit: "ms", peer: "ttyd", ...figures(samples, median), target: { within: 3 } }];
};
