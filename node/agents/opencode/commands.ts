/** OpenCode's slash commands. */
import { join } from "node:path";
import type { Command } from "../../../shared/model/entry.ts";
import type { Environment } from "../../../shared/server/programs.ts";
import { builtIn, commandsIn, downTo } from "../commands.ts";

const BUILT_IN = builtIn({
  agents: "Choose among its agents, such as Build and Plan",
  compact: "Replace the conversation with a summary",
  exit: "End OpenCode",
  export: "Save the conversation",
  help: "Show its help",
  mcps: "Switch MCP servers on and off",
  models: "Choose the model",
  new: "Begin a new conversation",
  rename: "Name the conversation",
  review: "Look for bugs in the changes",
  sessions: "Go to an earlier conversation",
  status: "Show the state of its servers",
  undo: "Take back the last message",
});

export function commands(cwd: string, env: Environment): Command[] {
  const config = join(env.XDG_CONFIG_HOME || join(env.HOME ?? "/", ".config"), "opencode");
  const folders = [config, ...downTo(cwd).map((folder) => join(folder, ".opencode"))].flatMap((root) => [
    join(root, "command"),
    join(root, "commands"),
  ]);
  return [...BUILT_IN, ...folders.flatMap((folder) => commandsIn(folder, ".md", "/"))];
}
