/** The tmux sessions that the servers are measured on. */
import type { Machine } from "../../../test/harness/machine.ts";
import { type World, until } from "../../../test/harness/world.ts";

export const GRID = { cols: 120, rows: 40 };
/** The session that terminals are opened on. */
export const SHELL = "bench";
/** tmux refuses a command line above 16 KB. */
const BATCH = 50;

/** The prompt names how the last command ended, which tells the one after a Ctrl-C from the one before. */
export const prompt = (status: number): string => `[exit ${status}] $`;
export const INTERRUPTED = prompt(130);

export function newSession(name: string): string[] {
  return ["new-session", "-d", "-s", name, "-x", `${GRID.cols}`, "-y", `${GRID.rows}`, "bash"];
}

/** With no status line, so that every server shows the same grid and no clock. */
export async function openShell(world: World): Promise<void> {
  world.write(".bashrc", "PS1='[exit $?] $ '\n");
  await world.tmux(...newSession(SHELL), ";", "set-option", "-g", "status", "off");
  await until(async () => (await world.screen(SHELL)).includes(prompt(0)), "the shell's prompt");
}

/** Opens that many idle shells, and gives their names. */
export async function openShells(world: Machine, count: number): Promise<string[]> {
  const names = Array.from({ length: count }, (_, index) => `idle-${index}`);
  for (let at = 0; at < count; at += BATCH) {
    const batch = names.slice(at, at + BATCH);
    await world.tmux(...batch.flatMap((name) => [...newSession(name), ";"]));
    await until(async () => (await world.screen(`=${batch.at(-1)}:`)).includes("$"), "the shells' prompts");
  }
  return names;
}
