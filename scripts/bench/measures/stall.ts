/** The memory that a viewer costs when it stops reading during a flood. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Viewer } from "../client/viewer.ts";
import { contestants, figures, interleave } from "../contest.ts";
import { cat } from "../inputs/output.ts";
import { INTERRUPTED, openShell, prompt, SHELL } from "../inputs/shells.ts";
import type { Measure } from "../measure.ts";
import { serve } from "../peers/peer.ts";
import { memory, sum } from "../proc.ts";
import { figure } from "../report.ts";
import { median } from "../samples.ts";
import { scoped } from "../scope.ts";

const ROUNDS = [1, 2, 3];
const SETTLE_MS = 1000;
const STALL_MS = 8000;
const SAMPLE_MS = 100;

export const stall: Measure = async (bench) => {
  const flood = cat(bench.random);
  const sides = await interleave(bench, contestants(bench.ttyd), ROUNDS, (peer) =>
    scoped(async (scope) => {
      const server = await serve(scope, peer, openShell);
      const viewer = await Viewer.open(scope, server);
      const command = flood.install(server.world);
      await sleep(SETTLE_MS);
      const resident = (): number[] => server.processes().map((pid) => memory(pid));
      const before = resident();
      viewer.connection.socket.pause();
      await server.world.type(SHELL, command);
      let peak = before;
      for (const end = performance.now() + STALL_MS; performance.now() < end; await sleep(SAMPLE_MS)) {
        const now = resident();
        if (sum(now) > sum(peak)) peak = now;
      }
      assert.match(await server.world.screen(SHELL), flood.shows);
      assert.equal(viewer.screen, prompt(0), "The viewer did not stall.");
      // The flood was still running if this interrupts it, and a viewer that was dropped does not see that.
      viewer.connection.socket.resume();
      viewer.type("\x03");
      await viewer.shows((screen) => screen.includes(INTERRUPTED), "the prompt");
      await viewer.matchesPane();
      const growth = sum(peak) - sum(before);
      bench.note(
        `${peer.name}: ${figure(growth, "MB")}, of which tmux ${figure((peak[0] ?? 0) - (before[0] ?? 0), "MB")}`,
      );
      return growth;
    }),
  );
  const measure = "Growth with a stalled viewer in a flood, tmux included";
  return [{ measure, unit: "MB", peer: "ttyd", ...figures(sides, median), target: { under: 5 } }];
};
