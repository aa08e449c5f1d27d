/** Listing and reading sessions, among 100 and among 1,000. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { run } from "../../../shared/server/programs.ts";
import { until } from "../../../test/harness/world.ts";
import { openShells } from "../inputs/shells.ts";
import type { Measure } from "../measure.ts";
import { hubPid } from "../peers/tmuster.ts";
import { memory } from "../proc.ts";
import { atBothSizes, cli, type Probe, timed } from "./scaling.ts";

/** The hub looks at each new pane again during its first seconds. */
const SETTLE_MS = 3000;

export const sessionFeatures: Measure = (bench) =>
  atBothSizes(bench, 100, "sessions", async (count): Promise<Probe[]> => {
    const world = await bench.scope.machine();
    const names = await openShells(world, count);
    await world.startHub();
    await until(async () => (await world.hub.listFleet()).sessions.length === count, "every session");
    await sleep(SETTLE_MS);
    const idle = memory(hubPid(world));
    return [
      timed(
        "List the sessions, API",
        21,
        () => world.hub.listFleet(),
        ({ sessions }) => assert.equal(sessions.length, count),
      ),
      timed(
        "Read one session's output, API",
        21,
        () => world.api.output({ s: bench.random.pick(names) }),
        ({ output }) => assert.match(output, /\$/),
      ),
      timed(
        "`tmuster ls`",
        9,
        () => cli(world, "ls"),
        (printed) => assert.equal(printed.match(/^idle-\d+/gm)?.length, count),
      ),
      timed(
        "`node -e 0`, the floor of any command",
        9,
        () => run(process.execPath, ["-e", "0"], world.env),
        (printed) => assert.equal(printed, ""),
      ),
      { feature: "The idle hub's memory", unit: "MB", samples: 1, take: async () => idle },
    ];
  });
