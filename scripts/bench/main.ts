/** `npm run bench [-- NAME…]`: the tables go to stdout, and progress to stderr. See docs/performance.md. */
import { cpus, loadavg, release, totalmem } from "node:os";
import { messageOf } from "../../shared/api/error.ts";
import { findProgram, run } from "../../shared/server/programs.ts";
import { fail } from "../prepare.js";
import { chatFeatures } from "./features/chat.ts";
import { sendFeatures } from "./features/send.ts";
import { sessionFeatures } from "./features/sessions.ts";
import { Random } from "./inputs/random.ts";
import type { Comparison, Measure, Scaling } from "./measure.ts";
import { chatLine } from "./measures/chat-line.ts";
import { chatOpen } from "./measures/chat-open.ts";
import { ctrlC } from "./measures/ctrl-c.ts";
import { dialog } from "./measures/dialog.ts";
import { echo } from "./measures/echo.ts";
import { frozenNode, largeFleet } from "./measures/fleet.ts";
import { idleCpu } from "./measures/idle-cpu.ts";
import { newSession } from "./measures/new-session.ts";
import { redraw } from "./measures/redraw.ts";
import { stall } from "./measures/stall.ts";
import { agentboardIn } from "./peers/agentboard.ts";
import { tmuster } from "./peers/tmuster.ts";
import { ttydAt } from "./peers/ttyd.ts";
import { report } from "./report.ts";
import { closeScopes, scoped } from "./scope.ts";

const MEASURES: Record<string, Measure> = {
  "new-session": newSession,
  dialog,
  "idle-cpu": idleCpu,
  "ctrl-c": ctrlC,
  redraw,
  echo,
  "chat-open": chatOpen,
  "chat-line": chatLine,
  stall,
  frozen: frozenNode,
  fleet: largeFleet,
  sessions: sessionFeatures,
  send: sendFeatures,
  chat: chatFeatures,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(MEASURES, name));
if (unknown !== undefined) fail(`There is no measure ${unknown}. Choose from: ${Object.keys(MEASURES).join(", ")}.`);
if (process.platform !== "linux") fail("The benchmark reads /proc, so it runs on Linux only.");

const { PATH, TMUSTER_BENCH_TTYD, TMUSTER_BENCH_AGENTBOARD, TMUSTER_BENCH_SEED: seed = "1" } = process.env;
const ttydPath = TMUSTER_BENCH_TTYD || findProgram("ttyd", PATH);
const ttyd = ttydPath ? ttydAt(ttydPath) : undefined;
const agentboard = TMUSTER_BENCH_AGENTBOARD
  ? agentboardIn(TMUSTER_BENCH_AGENTBOARD, findProgram("rg", PATH))
  : undefined;

const versions = await scoped(async (scope) => {
  const { env } = await scope.machine();
  const line = async (program: string, flag: string): Promise<string> => (await run(program, [flag], env)).trim();
  const peers = [tmuster, ttyd, agentboard].filter((peer) => peer !== undefined);
  return [
    ...(await Promise.all(peers.map(async (peer) => `${peer.name} ${await peer.version(env)}`))),
    await line("tmux", "-V"),
    `Node ${process.versions.node}`,
    `Claude Code ${(await line("claude", "--version")).split(" ")[0]}`,
    `Codex ${(await line("codex", "--version")).split(" ").at(-1)}`,
    `OpenCode ${await line("opencode", "--version")}`,
    `Gemini CLI ${await line("gemini", "--version")}`,
  ];
}).catch((error: unknown) => fail(messageOf(error)));

for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => closeScopes().finally(() => process.exit(1)));

const rows: (Comparison | Scaling)[] = [];
const failed: string[] = [];
const loads = loadavg().slice(0, 1);
for (const [name, measure] of Object.entries(MEASURES)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  console.error(`${name} (at ${process.uptime().toFixed()} s)`);
  const note = (line: string): void => console.error(`  ${line}`);
  try {
    // Each has its own generator, so it gets the same inputs when it is run alone.
    const random = new Random(`${seed} ${name}`);
    rows.push(...(await scoped((scope) => measure({ scope, random, ttyd, agentboard, note }))));
  } catch (error) {
    console.error(error);
    failed.push(name);
  }
  loads.push(...loadavg().slice(0, 1));
}

const load = (value = 0): string => value.toFixed(1);
process.stdout.write(
  await report(rows, [
    `Versions: ${versions.join(", ")}.`,
    `Hardware: ${cpus().length} cores of ${cpus()[0]?.model}, ${(totalmem() / 2 ** 30).toFixed()} GB, Linux ${release().split("-")[0]}.`,
    `Run: seed ${seed}, ${process.uptime().toFixed()} s, load average ${load(loads[0])} at the start and up to ${load(Math.max(...loads))}.`,
    ...(failed.length ? [`**Failed, with no figure: ${failed.join(", ")}.**`] : []),
  ]),
);
process.exit(failed.length ? 1 : 0);
