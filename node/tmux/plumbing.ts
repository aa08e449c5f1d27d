/**
 * The hidden tmux sessions that tmuster's own clients sit in, and how they are removed.
 *
 * Never with `destroy-unattached`: when two clients leave at once, tmux can destroy a session under the one that is
 * still leaving, and then crashes with all of the user's sessions.
 */
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import type { Environment } from "../../shared/server/programs.ts";
import type { TmuxProgram } from "./program.ts";
import type { Command } from "./protocol.ts";

/** Waits for its stdin to close, then ends the control client, which tmux would wait on for ever, and its sessions. */
const REAPER = `read _; kill "$3"
"$1" -N -S "$2" list-sessions -F '#{session_name}' | while read -r name; do
  case $name in tmuster-*-"$4"-*) "$1" -N -S "$2" kill-session -t "=$name" ;; esac
done`;

export const randomTag = (): string => randomBytes(3).toString("hex");

/** `owner` is the tag of the connection that the session belongs to. */
export function plumbingName(purpose: "control" | "view", owner: string): string {
  return `tmuster-${purpose}-${owner}-${randomTag()}`;
}

export function isPlumbing(sessionName: string): boolean {
  return /^tmuster-(control|view)-[\da-f]{6}-[\da-f]{6}$/.test(sessionName);
}

/** Its one pane runs a `cat` that never prints. */
export function openPlumbing(name: string, flags: string[], options: Record<string, string> = {}): Command[] {
  const all = { "destroy-unattached": "off", "detach-on-destroy": "on", status: "off", ...options };
  return [
    ["new-session", "-E", ...flags, "-s", name, "--", "cat", "-"],
    ...Object.entries(all).map(([option, value]) => ["set-option", "-t", `=${name}:`, option, value]),
  ];
}

/**
 * Opens the control client's session, and makes it safe for that client to connect.
 *
 * tmux up to 3.6 crashes if it has something to notify while a control client is still introducing itself.
 * Notifications wait behind hooks, so a hook on this session alone idles until the client is attached, or 2 s pass.
 */
export function openControlSession(name: string): Command[] {
  const idle = Array<string>(100).fill("if -F '#{session_attached}' '' 'run -d 0.02'").join(" ; ");
  const draft = name.replace(/.{6}$/, randomTag());
  return [
    ...openPlumbing(draft, ["-d"]),
    ["set-hook", "-t", `=${draft}:`, "session-renamed", idle],
    ["rename-session", "-t", `=${draft}:`, name],
  ];
}

/** Cleans up after a connection when the returned function is called, or when this process dies, even by `kill -9`. */
export function startReaper(
  { path, socket }: TmuxProgram,
  env: Environment,
  owner: string,
  clientPid: number,
): () => void {
  const args = ["-c", REAPER, "tmuster-reaper", path, socket, `${clientPid}`, owner];
  const reaper = spawn("/bin/sh", args, { env, cwd: "/", detached: true, stdio: ["pipe", "ignore", "ignore"] });
  // Without a reaper, the next connection sweeps up.
  reaper.on("error", () => undefined);
  return () => reaper.stdin.destroy();
}

/** Commands as a client's arguments. Only for words of our own: tmux splits arguments at a final `;`. */
export function asArguments(commands: Command[]): string[] {
  return commands.flatMap((command, index) => (index ? [";", ...command] : command));
}
