/** Gemini CLI's slash commands. */
import { join } from "node:path";
import type { Command } from "../../../shared/model/entry.ts";
import type { Environment } from "../../../shared/server/programs.ts";
import { builtIn, commandsIn } from "../commands.ts";
import { geminiHome } from "./settings.ts";

const BUILT_IN = builtIn({
  about: "Show the version",
  clear: "Begin a new conversation",
  compress: "Replace the conversation with a summary",
  directory: "See the folders that it works in",
  help: "List all its commands",
  mcp: "See the MCP servers",
  memory: "See what it remembers",
  model: "Choose the model",
  permissions: "Choose whether it trusts the folder",
  plan: "Go into plan mode",
  quit: "End Gemini CLI",
  resume: "Go to an earlier conversation",
  rewind: "Go back to an earlier message",
  settings: "Change its settings",
  stats: "Show token use",
  tools: "List its tools",
});

export function commands(cwd: string, env: Environment): Command[] {
  const roots = [geminiHome(env), join(cwd, ".gemini")];
  return [...BUILT_IN, ...roots.flatMap((root) => commandsIn(join(root, "commands"), ".toml", ":"))];
}
