/** Opens, restarts, renames and closes panes. */
import { firstFree } from "../../shared/server/names.ts";
import type { Environment } from "../../shared/server/programs.ts";
import { randomTag } from "./plumbing.ts";
import { type Command, literal } from "./protocol.ts";
import type { Tmux } from "./tmux.ts";

/** Until a viewer or a desk gives it another. */
const FIRST_SIZE = ["-x", "120", "-y", "40"];

export interface Start {
  cwd: string;
  /** At least two words, which tmux runs without a shell. */
  argv: string[];
  env: Environment;
  /** Keep the pane, and so its output, after the program ends. */
  remain: boolean;
}

function startArguments({ cwd, argv, env }: Start): string[] {
  const variables = Object.entries(env).flatMap(([name, value]) => ["-e", `${name}=${value}`]);
  return ["-c", literal(cwd), ...variables, "--", ...argv];
}

function remainOnExit(target: string, start: Start): Command[] {
  return [
    ["set-option", "-p", "-t", target, "remain-on-exit", start.remain ? "on" : "off"],
    // "Pane is dead" would scroll a one-line error off the screen. tmux 3.2 lacks the option.
    ["set-option", "-pq", "-t", target, "remain-on-exit-format", ""],
  ];
}

/** The nearest name that tmux stores unchanged, and that is not taken. */
export function tmuxNameFor(name: string, taken: ReadonlySet<string>): string {
  const stem = name.replace(/[.:$#\\]/g, "_");
  return firstFree(stem, (free) => taken.has(free));
}

/** Opens a tmux session of one pane. */
export async function openPane(
  tmux: Tmux,
  tmuxName: string,
  start: Start,
): Promise<{ paneId: string; server: string }> {
  await tmux.start();
  // Its id is not known yet, so it has a name that is safe as a target until its options are set.
  const name = `tmuster-new-${randomTag()}`;
  const [printed = ""] = await tmux.run(
    [
      "new-session",
      "-dEP",
      "-F",
      "#{pane_id} #{pid}-#{start_time}",
      "-s",
      name,
      ...FIRST_SIZE,
      ...startArguments(start),
    ],
    ["set-option", "-t", `=${name}:`, "destroy-unattached", "off"],
    ...remainOnExit(`=${name}:`, start),
    ["rename-session", "-t", `=${name}:`, "--", tmuxName],
  );
  const [paneId = "", server = ""] = printed.split(" ");
  return { paneId, server };
}

/** Fails unless the pane is dead. */
export async function restartPane(tmux: Tmux, paneId: string, start: Start): Promise<void> {
  await tmux.run(["respawn-pane", "-t", paneId, ...startArguments(start)], ...remainOnExit(paneId, start));
}

export async function renameSession(tmux: Tmux, sessionId: string, tmuxName: string): Promise<void> {
  await tmux.run(["rename-session", "-t", sessionId, "--", tmuxName]);
}

/** tmux up to 3.6 crashes if a session changes window and ends before it has told its control clients of the first. */
export async function closePane(tmux: Tmux, paneId: string): Promise<void> {
  await tmux.inTurn(() => tmux.run(["kill-pane", "-t", paneId]));
}

/** The names of the variables that the server would give to a new pane. */
export async function serverVariables(tmux: Tmux): Promise<string[]> {
  await tmux.start();
  return (await tmux.run(["show-environment", "-g"])).flatMap((line) => /^(\w+)=/.exec(line)?.[1] ?? []);
}
