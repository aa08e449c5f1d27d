/** The hub with many nodes, and with one that is frozen. */
import assert from "node:assert/strict";
import { Remote } from "../../../test/harness/remote.ts";
import { until, type World } from "../../../test/harness/world.ts";
import { openShells } from "../inputs/shells.ts";
import type { Bench, Comparison, Measure } from "../measure.ts";
import { memory } from "../proc.ts";
import { median } from "../samples.ts";

const SESSIONS_PER_NODE = 50;
const ROUNDS = 7;

interface Fleet {
  world: World;
  nodes: Remote[];
}

async function startFleet({ scope }: Bench, count: number): Promise<Fleet> {
  const world = await (await scope.machine()).startHub();
  const nodes = Array.from({ length: count }, () => new Remote());
  for (const [index, node] of nodes.entries()) {
    scope.defer(() => node.stop());
    await openShells(await node.start(), SESSIONS_PER_NODE);
    await world.hub.addNode({ name: `node-${index}`, code: await (await node.startNode()).code() });
  }
  await until(async () => (await world.hub.listFleet()).sessions.length === count * SESSIONS_PER_NODE);
  return { world, nodes };
}

async function times(count: number, job: () => Promise<void>): Promise<number[]> {
  const taken = [];
  while (taken.length < count) {
    const start = performance.now();
    await job();
    taken.push(performance.now() - start);
  }
  return taken;
}

const list = ({ world, nodes }: Fleet): Promise<number[]> =>
  times(30, async () => assert.equal((await world.hub.listFleet()).sessions.length, nodes.length * SESSIONS_PER_NODE));

const send = ({ world }: Fleet): Promise<number[]> =>
  times(30, async () => assert.equal((await world.node("node-0").send({ s: "idle-0", text: ":" })).state, "delivered"));

export const frozenNode: Measure = async (bench) => {
  const fleet = await startFleet(bench, 3);
  const { world, nodes } = fleet;
  const taken = { list: [[], []] as number[][], send: [[], []] as number[][] };
  const sample = async (side: number): Promise<void> => {
    taken.list[side]?.push(...(await list(fleet)));
    taken.send[side]?.push(...(await send(fleet)));
  };
  await list(fleet).then(() => send(fleet));
  for (let round = 0; round < ROUNDS; round++) {
    await sample(0);
    nodes[2]?.process?.kill("SIGSTOP");
    // These wait in the hub meanwhile. In the last round, it has noticed and given up on them.
    const stuck = Promise.allSettled(Array.from({ length: 10 }, () => world.node("node-2").output({ s: "idle-0" })));
    if (round === ROUNDS - 1) await world.nodeIs("node-2", ({ state }) => state === "disconnected");
    await sample(1);
    nodes[2]?.process?.kill("SIGCONT");
    await stuck;
  }
  const row = (measure: string, [healthy = [], frozen = []]: number[][]): Comparison => ({
    measure,
    unit: "ms",
    ours: median(frozen),
    peer: "with none frozen",
    theirs: median(healthy),
    target: { within: 1.2 },
  });
  return [
    row("Listing the fleet with a node frozen", taken.list),
    row("Sending to another node meanwhile", taken.send),
  ];
};

export const largeFleet: Measure = async (bench) => {
  const [small, large] = [await startFleet(bench, 2), await startFleet(bench, 20)];
  const [few, many]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    few.push(...(await list(small)));
    many.push(...(await list(large)));
  }
  const peak = memory(large.world.process?.pid ?? 0, "VmHWM");
  return [
    {
      measure: "Listing 1,000 sessions on 20 nodes",
      unit: "ms",
      ours: median(many),
      peer: "100 on 2",
      theirs: median(few),
      target: { within: 3 },
    },
    {
      measure: "That hub's peak memory",
      unit: "MB",
      ours: peak,
      peer: "100 on 2",
      theirs: memory(small.world.process?.pid ?? 0, "VmHWM"),
      target: { under: 250 },
    },
  ];
};
