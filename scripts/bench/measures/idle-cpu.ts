/** What 100 idle sessions cost while a dashboard is open. */
import { setTimeout as sleep } from "node:timers/promises";
import { SessionList } from "../client/session-list.ts";
import { contestants, figures, inTurn } from "../contest.ts";
import { newSession, openShells } from "../inputs/shells.ts";
import type { Measure } from "../measure.ts";
import { serve } from "../peers/peer.ts";
import { cpuTime, sum } from "../proc.ts";

const SESSIONS = 100;
/** Keeps the work of starting up out of the window. */
const SETTLE_MS = 5000;
/** Linux counts in steps of 10 ms, so a quiet server needs a long window. */
const WINDOW_MS = 30_000;

export const idleCpu: Measure = async (bench) => {
  const { scope } = bench;
  const sides = await inTurn(bench, contestants(bench.agentboard), async (peer) => {
    let names: string[] = [];
    const server = await serve(scope, peer, async (world) => (names = await openShells(world, SESSIONS)));
    const list = new SessionList(scope, server);
    await list.shows(names);
    return { server, list, spent: 0 };
  });
  const total = ({ server }: (typeof sides)[0]): number => sum(server.processes().map(cpuTime));
  await sleep(SETTLE_MS);
  await inTurn(bench, sides, (side) => (side.spent -= total(side)));
  await sleep(WINDOW_MS);
  await inTurn(bench, sides, (side) => (side.spent += total(side)));
  // A server that had stopped watching would cost nothing.
  await inTurn(bench, sides, ({ server, list }) =>
    Promise.all([list.shows(["awake"]), server.world.tmux(...newSession("awake"))]),
  );
  const perMinute = figures(sides, ({ spent }) => (spent * 60_000) / WINDOW_MS);
  const measure = "CPU with 100 idle sessions, tmux included";
  return [{ measure, unit: "ms/min", peer: "agentboard", ...perMinute, target: { better: 20 } }];
};
