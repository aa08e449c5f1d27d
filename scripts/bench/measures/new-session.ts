/** From `tmux new-session` at the desk to that session in the client's list, among 100. */
import { setTimeout as sleep } from "node:timers/promises";
import { SessionList } from "../client/session-list.ts";
import { contestants, figures, inTurn } from "../contest.ts";
import { newSession as command, openShells } from "../inputs/shells.ts";
import type { Bench, Measure } from "../measure.ts";
import { type Lists, type Peer, serve } from "../peers/peer.ts";
import { figure } from "../report.ts";
import { median } from "../samples.ts";
import { scoped } from "../scope.ts";

const SESSIONS = 100;
const SAMPLES = 11;
/** agentboard polls every 2 s. Pauses spread evenly over that time meet its poll at every phase. */
const POLL_MS = 2000;

export function timesToNotice(bench: Bench, peer: Peer<Lists>): Promise<number[]> {
  return scoped(async (scope) => {
    let names: string[] = [];
    const server = await serve(scope, peer, async (world) => (names = await openShells(world, SESSIONS)));
    const list = new SessionList(scope, server);
    await list.shows(names);
    const times = [];
    for (const [index, pause] of bench.random.spread(SAMPLES, POLL_MS).entries()) {
      await sleep(pause);
      const name = `new-${index}`;
      const start = performance.now();
      const [shown] = await Promise.all([list.shows([name]), server.world.tmux(...command(name))]);
      times.push(shown - start);
    }
    bench.note(`${peer.name}: ${figure(Math.min(...times))} to ${figure(Math.max(...times), "ms")}`);
    return times;
  });
}

export const newSession: Measure = async (bench) => {
  // One server at a time, since the polling of one would slow the other.
  const samples = await inTurn(bench, contestants(bench.agentboard), (peer) => timesToNotice(bench, peer));
  const measure = "A new session reaches the client, among 100";
  return [{ measure, unit: "ms", peer: "agentboard", ...figures(samples, median), target: { better: 10 } }];
};
