/** Claude Code's slash commands. */
import { join } from "node:path";
import type { Command } from "../../../shared/model/entry.ts";
import type { Environment } from "../../../shared/server/programs.ts";
import { builtIn, commandsIn, downTo, skillsIn } from "../commands.ts";
import { configFolder } from "./settings.ts";

const BUILT_IN = builtIn({
  "add-dir": "Let it work in another folder too",
  btw: "Ask something on the side",
  clear: "Begin a new conversation",
  "code-review": "Look for bugs in the changes",
  compact: "Replace the conversation with a summary",
  config: "Change its settings",
  context: "Show what the context holds",
  effort: "Choose how hard it thinks",
  exit: "End Claude Code",
  export: "Save the conversation",
  goal: "Give it a goal to reach before it stops",
  help: "List all its commands",
  mcp: "See the MCP servers",
  memory: "Edit what it remembers",
  model: "Choose the model",
  permissions: "Edit the permission rules",
  plan: "Go into plan mode",
  recap: "Sum the conversation up in a line",
  rename: "Name the conversation",
  resume: "Go to an earlier conversation",
  rewind: "Go back to an earlier message",
  "security-review": "Look for security faults in the changes",
  status: "Show the version, account and model",
  tasks: "See the background work",
  usage: "Show cost and plan usage",
});

export function commands(cwd: string, env: Environment): Command[] {
  const own = [configFolder(env), ...downTo(cwd).map((folder) => join(folder, ".claude"))].flatMap((folder) => [
    ...commandsIn(join(folder, "commands"), ".md", ":"),
    ...skillsIn(join(folder, "skills")),
  ]);
  return [...BUILT_IN, ...own];
}
