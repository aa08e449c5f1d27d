/** Codex's slash commands. It reads none from files. */
import { builtIn } from "../commands.ts";

export const COMMANDS = builtIn({
  clear: "Clear the screen and begin a new conversation",
  compact: "Replace the conversation with a summary",
  config: "Change its settings",
  diff: "Show the changes in the terminal",
  exit: "End Codex",
  export: "Save the conversation",
  goal: "Give it a goal to reach before it stops",
  mcp: "See the MCP servers",
  model: "Choose the model and effort",
  new: "Begin a new conversation",
  permissions: "Choose what it may do",
  plan: "Go into plan mode",
  ps: "See the background terminals",
  recap: "Sum the conversation up",
  rename: "Name the conversation",
  resume: "Go to an earlier conversation",
  review: "Look for bugs in the changes",
  status: "Show the settings and token use",
  stop: "End the background terminals",
});
