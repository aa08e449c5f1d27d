/** The small things that a user does to a session. */
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "../../shared/api/error.ts";
import { press } from "../tmux/input.ts";
import { closePane, renameSession, tmuxNameFor } from "../tmux/lifecycle.ts";
import type { Tmux } from "../tmux/tmux.ts";
import { isSystem } from "./describe.ts";
import type { Registry } from "./registry.ts";
import type { PaneWatch } from "./watch.ts";

/** Long enough for a CLI to act on a key. */
const REACTION_MS = 1500;
const KEY_GAPS_MS = [200, 1000];
const LOOK_MS = 40;

/** Looks at a pane until `done`. Resolves with false if the time runs out or the pane closes first. */
export async function lookUntil(watch: PaneWatch, limit: number, done: () => boolean): Promise<boolean> {
  const deadline = Date.now() + limit;
  for (let pause = LOOK_MS / 8; ; pause = Math.min(pause * 2, LOOK_MS)) {
    await watch.look();
    if (done()) return true;
    if (watch.closed || Date.now() > deadline) return false;
    await sleep(pause);
  }
}

export function refuseTakenName(registry: Registry, name: string, own?: string): void {
  if (registry.list().some((session) => session.id !== own && (session.name === name || session.id === name))) {
    throw new ApiError(409, "name_taken", `There is already a session named ${name}.`);
  }
}

/** The tmux session is renamed too if it holds nothing else, so that `tmux ls` agrees. */
export async function rename(tmux: Tmux, registry: Registry, watch: PaneWatch, given: string): Promise<void> {
  if (isSystem(watch)) throw new ApiError(409, "system_session", "A system session keeps its name.");
  refuseTakenName(registry, given, watch.id);
  let tmuxName = watch.pane.sessionName;
  if (registry.neighbours(watch).length === 1) {
    const taken = registry.tmuxNames();
    taken.delete(tmuxName);
    tmuxName = tmuxNameFor(given, taken);
    await renameSession(tmux, watch.pane.sessionId, tmuxName);
  }
  watch.remember({ name: { given, tmuxName } });
  await registry.refresh();
}

/** Nothing could start it again from where the request came. */
function refuseOwnSession(watch: PaneWatch): void {
  if (!isSystem(watch) || watch.pane.pid !== process.ppid) return;
  const role = watch.pane.sessionName.includes("node") ? "node" : "hub";
  throw new ApiError(
    409,
    "own_session",
    `This session runs the ${role} itself, which could not be started again from here. Run \`tmuster ${role} stop\` on its machine.`,
  );
}

/** An idle agent gets no key: two Escs in a row would open its rewind picker. */
export async function interrupt(tmux: Tmux, watch: PaneWatch): Promise<void> {
  refuseOwnSession(watch);
  await watch.look();
  if (watch.record.exitedAt) throw new ApiError(409, "exited", "Nothing is running in this session.");
  if (watch.agent === "shell") return press(tmux, watch.pane.id, "ctrlC");
  const active = (): boolean =>
    watch.standing.status === "working" || !!(watch.sight.asking ?? watch.sight.screen.limit);
  if (!active()) return;
  const presses = watch.sight.asking ? 1 : (watch.adapter?.escapesToInterrupt ?? 1);
  const { turn } = watch.sight;
  // Two in one read are a single Alt-Esc, which a CLI that is short of CPU makes of any two.
  for (const gap of presses > 1 ? KEY_GAPS_MS : [0]) {
    for (let count = 1; count <= presses; count++) {
      await press(tmux, watch.pane.id, "escape");
      if (count < presses) await sleep(gap);
    }
    if ((await lookUntil(watch, REACTION_MS, () => !active())) || watch.sight.turn !== turn) return;
  }
}

export async function stop(tmux: Tmux, registry: Registry, watch: PaneWatch): Promise<void> {
  refuseOwnSession(watch);
  await watch.look();
  // A turn that runs in a CLI's shared daemon would outlive the pane.
  if (watch.standing.status === "working" && watch.sight.binding.conversation?.link !== "exact")
    await interrupt(tmux, watch);
  await closePane(tmux, watch.pane.id);
  await registry.refresh();
}

/** With a mark, only what the viewer was shown counts as seen. */
export function markSeen(watch: PaneWatch, mark: string | undefined): void {
  const current = watch.standing.mark;
  if (current !== undefined && (mark === undefined || mark === `${current}`)) watch.remember({ seenAt: current });
}

export async function pick(watch: PaneWatch, id: string): Promise<void> {
  await watch.look();
  const { candidates, label = "" } = watch.sight.binding;
  if (!candidates?.some((candidate) => candidate.id === id)) {
    throw new ApiError(409, "not_a_candidate", `${id} is not among the conversations that this pane may hold.`);
  }
  watch.remember({ pick: { id, label } });
  await watch.look();
}
