/** Codex. */
import { basename } from "node:path";
import { stringify } from "smol-toml";
import type { Adapter } from "../adapter.ts";
import { isSlashOrBang, splitImagePaths } from "../typing.ts";
import { bind, isOnDaemon } from "./bind.ts";
import { COMMANDS } from "./commands.ts";
import { decode } from "./decode.ts";
import { readDialog } from "./dialog.ts";
import { ancestors, findRollout } from "./rollouts.ts";
import { readScreen } from "./screen.ts";
import { MODES, modeInForce } from "./settings.ts";

const NOT_INTERACTIVE =
  /^(exec|e|review|login|logout|mcp|mcp-server|app-server|exec-server|completion|sandbox|debug|apply|doctor|update|queue|features|help|-V|--version|-h|--help)$/;

/** Off the shared daemon, a turn ends with its pane, and the title gives an exact link and the run state. */
const OWN_PROCESS = ["--no-daemon", "-c", 'tui.terminal_title=["activity","run-state","session-id"]'];

const setting = (name: string, value: string | undefined): string[] =>
  value ? ["-c", stringify({ [name]: value }).trim()] : [];

/** The first word that is neither a flag nor a flag's value. */
function subcommand(args: string[]): string {
  const takesValue = /^(-[cmsapCi]|--(config|model|sandbox|ask-for-approval|profile|cd|image|enable|disable|add-dir))$/;
  return args.find((arg, at) => !arg.startsWith("-") && !takesValue.test(args[at - 1] ?? "")) ?? args[0] ?? "";
}

export const codex: Adapter = {
  id: "codex",
  label: "Codex",
  program: "codex",
  markers: /^CODEX_(THREAD_ID|SESSION_ID|CI|SANDBOX\w*|MANAGED_\w+|INTERNAL_ORIGINATOR_OVERRIDE)$/,
  models: [],
  efforts: ["low", "medium", "high", "xhigh"],
  modes: MODES,

  recognises: (program, args) =>
    /^codex(\.js|-(x86_64|aarch64)-[\w-]+)?$/.test(basename(program)) && !NOT_INTERACTIVE.test(subcommand(args)),
  launchArguments: (options, env) => [
    ...(options.resume ? ["resume", options.resume] : []),
    ...(options.fork ? ["fork", options.fork.id] : []),
    ...(env && options.resume && isOnDaemon(env, options.resume) ? [] : OWN_PROCESS),
    ...(options.model ? ["--model", options.model] : []),
    ...(options.mode ? ["--sandbox", options.mode] : []),
    ...setting("model_reasoning_effort", options.effort),
    ...setting("developer_instructions", options.systemPrompt),
  ],
  modeInForce,
  carries: {
    switches: /^--(approve-for-me|dangerously-bypass-approvals-and-sandbox|yolo|oss|search)$/,
    values: /^(-[cmpsa]|--(config|enable|disable|model|local-provider|profile|sandbox|add-dir|ask-for-approval))$/,
    variables: /^CODEX_HOME$/,
  },
  bind,
  commands: () => COMMANDS,
  compactCommand: "compact",

  holdDuringTurn: "commands",
  readScreen,
  readDialog,
  asTyped: splitImagePaths,
  isCommand: isSlashOrBang,

  wrote: (record) => typeof record.payload === "object" && typeof record.type === "string",
  decode,
  ancestors,
  subagentPath: async (path, id) => findRollout(path, id),
};
