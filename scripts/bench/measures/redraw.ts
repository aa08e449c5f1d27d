/** The bytes that five seconds of a TUI put on the wire. */
import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import { Viewer } from "../client/viewer.ts";
import { contestants, figures, inTurn } from "../contest.ts";
import { tui } from "../inputs/output.ts";
import { openShell, prompt } from "../inputs/shells.ts";
import type { Measure } from "../measure.ts";
import { serve } from "../peers/peer.ts";
import { figure } from "../report.ts";

/** A server could save bytes by leaving frames out. A busy machine merges a few. */
const SHOWN_SHARE = 0.9;

export const redraw: Measure = async (bench) => {
  const workload = tui(bench.random);
  const ending = `${stripVTControlCharacters(workload.last.join("\n"))}\n${prompt(0)}`;
  const sides = await inTurn(bench, contestants(bench.ttyd), async (peer) => {
    const server = await serve(bench.scope, peer, openShell);
    const viewer = await Viewer.open(bench.scope, server);
    const command = workload.install(server.world);
    viewer.type(command);
    await viewer.shows((screen) => screen.endsWith(command), "the command");
    const before = viewer.connection.bytes;
    const shown = new Set<string>();
    viewer.type("\r");
    await viewer.shows((screen) => {
      const clock = workload.shows.exec(screen)?.[1];
      if (clock) shown.add(clock);
      return screen.endsWith(ending);
    }, "the last frame");
    await viewer.matchesPane();
    const after = viewer.connection.bytes;
    const [down, up] = [(after.down - before.down) / 1024, (after.up - before.up) / 1024];
    bench.note(`${peer.name}: ${figure(down, "KB")} down, ${figure(up, "KB")} up, ${shown.size} frames shown`);
    assert(shown.size >= workload.frames * SHOWN_SHARE, `${peer.name} left frames out.`);
    return down + up;
  });
  const measure = "Bytes on the wire for TUI redraws";
  return [{ measure, unit: "KB", peer: "ttyd", ...figures(sides, Number), target: { better: 20 } }];
};
