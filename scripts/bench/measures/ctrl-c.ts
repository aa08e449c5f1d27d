/** From Ctrl-C to the prompt, while a flood fills a slow link. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { ROUND_TRIP_MS, slowLink } from "../client/slow-link.ts";
import { Viewer } from "../client/viewer.ts";
import { contestants, figures, interleave, inTurn, type Sides } from "../contest.ts";
import { cat, steadyLog, type Workload, yes } from "../inputs/output.ts";
import { INTERRUPTED, openShell } from "../inputs/shells.ts";
import type { Measure } from "../measure.ts";
import { type Running, serve, type Terminals } from "../peers/peer.ts";
import { figure } from "../report.ts";
import { median } from "../samples.ts";
import { scoped } from "../scope.ts";

/** After the flood first shows. tmux skips frames once back-pressure reaches it, so the moment matters. */
const PRESSED_AT_MS = [300, 1000, 3000];
const ROUNDS = [1, 2, 3];

function interrupt(server: Running<Terminals>, flood: Workload, pressedAt: number): Promise<number> {
  return scoped(async (scope) => {
    const viewer = await Viewer.open(scope, server, await slowLink(scope, await server.upstream()));
    viewer.type(`${flood.install(server.world)}\r`);
    await viewer.shows((screen) => flood.shows.test(screen), "the flood");
    await sleep(pressedAt);
    const start = performance.now();
    viewer.type("\x03");
    const time = (await viewer.shows((screen) => screen.includes(INTERRUPTED), "the prompt")) - start;
    assert(time >= ROUND_TRIP_MS, "The prompt came sooner than the link allows.");
    await viewer.matchesPane();
    return time;
  });
}

export const ctrlC: Measure = async (bench) => {
  const servers = await inTurn(bench, contestants(bench.ttyd), (peer) => serve(bench.scope, peer, openShell));
  const worst: Sides<number> = [0];
  for (const flood of [steadyLog(bench.random), cat(bench.random), yes]) {
    for (const pressedAt of PRESSED_AT_MS) {
      const sides = await interleave(bench, servers, ROUNDS, (server) => interrupt(server, flood, pressedAt));
      sides.forEach((times = [], side) => (worst[side] = Math.max(worst[side] ?? 0, median(times))));
      const lists = sides.map(
        (times = [], side) => `${servers[side]?.name} ${times.map((t) => figure(t)).join(" / ")}`,
      );
      bench.note(`${flood.name} at ${pressedAt} ms: ${lists.join(", ")} ms`);
    }
  }
  const measure = "Ctrl-C to prompt in a flood, slow link, worst case";
  return [{ measure, unit: "ms", peer: "ttyd", ...figures(worst, Number), target: { better: 3 } }];
};
