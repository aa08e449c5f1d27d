/** Claude Code's own configuration, read only. */
import { join } from "node:path";
import type { Preset } from "../../../shared/model/launch.ts";
import type { Environment } from "../../../shared/server/programs.ts";
import { readText } from "../files.ts";
import { object, parseObject, string } from "../json.ts";

export const MODES: Preset["modes"] = [
  { id: "manual", label: "Ask first" },
  { id: "plan", label: "Plan only" },
  { id: "acceptEdits", label: "Accept edits" },
  { id: "auto", label: "Auto" },
  { id: "dontAsk", label: "Deny what would ask" },
  { id: "bypassPermissions", label: "Bypass all permissions", risky: true },
];

export function configFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(env.HOME ?? "/", ".claude");
}

export function modeInForce(cwd: string, env: Environment): NonNullable<Preset["modeInForce"]> {
  const strongestFirst = [
    "/etc/claude-code/managed-settings.json",
    "/Library/Application Support/ClaudeCode/managed-settings.json",
    join(cwd, ".claude", "settings.local.json"),
    join(cwd, ".claude", "settings.json"),
    join(configFolder(env), "settings.json"),
  ];
  for (const source of strongestFirst) {
    const mode = string(object(parseObject(readText(source))?.permissions).defaultMode);
    const id = mode === "default" ? "manual" : mode;
    if (id) return { label: MODES.find((known) => known.id === id)?.label ?? id, source };
  }
  return { label: "Auto (older versions ask first)", source: "Claude Code's default" };
}
