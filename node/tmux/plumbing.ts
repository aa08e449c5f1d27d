/** The hidden tmux sessions that tmuster's own clients sit in. */
import { randomBytes } from "node:crypto";
import type { Command } from "./protocol.ts";

type Purpose = "control" | "view" | "new";

export function plumbingName(purpose: Purpose): string {
  return `tmuster-${purpose}-${randomBytes(4).toString("hex")}`;
}

export function isPlumbing(sessionName: string): boolean {
  return /^tmuster-(control|view|new)-[0-9a-f]{8}$/.test(sessionName);
}

/** Opens a session that ends with its client, even one that is killed. Its one pane runs a `cat` that never prints. */
export function openPlumbing(name: string, clientFlags: string, options: Record<string, string> = {}): Command[] {
  const all = { "destroy-unattached": "on", "detach-on-destroy": "on", status: "off", ...options };
  return [
    ["new-session", "-E", "-s", name, "-f", clientFlags, "--", "cat", "-"],
    ...Object.entries(all).map(([option, value]) => ["set-option", "-t", `=${name}:`, option, value]),
  ];
}

/** Commands as a client's arguments. Only for words of our own: tmux splits arguments at a final `;`. */
export function asArguments(commands: Command[]): string[] {
  return commands.flatMap((command, index) => (index ? [";", ...command] : command));
}
