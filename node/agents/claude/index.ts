/** Claude Code. */
import { basename, join } from "node:path";
import type { Adapter } from "../adapter.ts";
import { isSlashOrBang, splitImagePaths } from "../typing.ts";
import { bind } from "./bind.ts";
import { commands } from "./commands.ts";
import { decode } from "./decode.ts";
import { readDialog } from "./dialog.ts";
import { readScreen } from "./screen.ts";
import { MODES, modeInForce } from "./settings.ts";

const NOT_INTERACTIVE =
  /^(auth|config|daemon|doctor|install|mcp|plugins?|setup-token|update|upgrade|bg-pty-host|remote-control)$/;
const NOT_INTERACTIVE_FLAG = /^(-p|--print|-v|--version|-h|--help)$/;

/**
 * Claude marks a paste of more than 800 characters or two newlines as not the user's own words. In a pane of under
 * 12 rows it marks one with any newline, so there each newline goes by itself.
 */
const SMALL_PASTE = /(?!$)(?:[^\n]{0,90}\n){0,2}[^\n]{0,200}/gu;
const ONE_LINE_PASTE = /[^\n]{1,300}|\n/gu;
const SHORT_PANE_ROWS = 12;

const flag = (name: string, value: string | undefined): string[] => (value ? [`${name}=${value}`] : []);

export const claude: Adapter = {
  id: "claude",
  label: "Claude Code",
  program: "claude",
  markers:
    /^(CLAUDECODE|CLAUDE_PID|CLAUDE_EFFORT|CLAUDE_JOB_DIR|AI_AGENT|CLAUDE_CODE_(CHILD_SESSION|ENTRYPOINT|EXECPATH|SSE_PORT|SESSION_\w+|MESSAGING_\w+))$/,
  models: ["opus", "sonnet", "haiku"],
  efforts: ["low", "medium", "high", "xhigh", "max"],
  modes: MODES,

  recognises: (program, args) =>
    (/^claude(\.exe)?$/.test(basename(program)) ||
      /\/(claude\/versions\/[\d.]+|claude-code\/cli\.js)$/.test(program)) &&
    !NOT_INTERACTIVE.test(args[0] ?? "") &&
    !args.some((arg) => NOT_INTERACTIVE_FLAG.test(arg)),
  launchArguments: (options) => [
    ...flag("--resume", options.resume),
    ...(options.fork ? [`--resume=${options.fork.id}`, "--fork-session"] : []),
    ...flag("--model", options.model),
    ...flag("--effort", options.effort),
    ...flag("--permission-mode", options.mode),
    ...flag("--append-system-prompt", options.systemPrompt),
  ],
  modeInForce,
  carries: {
    switches: /^--((allow-)?dangerously-skip-permissions|bare|restricted|safe-mode|strict-mcp-config)$/,
    values:
      /^--(agents?|effort|(fallback-)?model|permission-mode|plugin-dir|setting-sources|settings|(append-)?system-prompt)$/,
    lists: /^--(add-dir|(dis)?allowed(Tools|-tools)|mcp-config|tools)$/,
    variables: /^CLAUDE_CONFIG_DIR$/,
  },
  bind,
  commands,
  compactCommand: "compact",

  readScreen,
  readDialog,
  asTyped: (text, rows) =>
    splitImagePaths(text).flatMap((part) => part.match(rows < SHORT_PANE_ROWS ? ONE_LINE_PASTE : SMALL_PASTE) ?? []),
  // A leading space disarms `!`, but not a slash command.
  isCommand: (text) => isSlashOrBang(text.replace(/^\s+(?=\/)/, "")),

  wrote: (record) => typeof record.sessionId === "string" && typeof record.type === "string",
  decode,
  // A fork copies its history.
  ancestors: async () => [],
  subagentPath: async (path, id) => join(path.replace(/\.jsonl$/, ""), "subagents", `agent-${id}.jsonl`),
};
