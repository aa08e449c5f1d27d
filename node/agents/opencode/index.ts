/** OpenCode. */
import { basename } from "node:path";
import type { Adapter } from "../adapter.ts";
import { splitImagePaths } from "../typing.ts";
import { bind } from "./bind.ts";
import { commands } from "./commands.ts";
import { decode } from "./decode.ts";
import { readDialog, readScreen } from "./screen.ts";
import { journalOf } from "./store.ts";

const NOT_INTERACTIVE =
  /^(run|serve|web|acp|mcp|auth|providers|agent|upgrade|uninstall|models|stats|export|import|github|session|db|debug|completion|-v|--version|-h|--help)$/;

export const opencode: Adapter = {
  id: "opencode",
  label: "OpenCode",
  program: "opencode",
  markers: /^(OPENCODE|OPENCODE_PID|OPENCODE_RUN_ID|OPENCODE_PROCESS_ROLE)$/,
  models: [],
  efforts: [],
  modes: [
    { id: "plan", label: "Plan only" },
    { id: "auto", label: "Approve everything", risky: true },
  ],
  lacks: ["effort", "systemPrompt"],

  recognises: (program, args) =>
    /^\.?opencode(\.exe)?$/.test(basename(program)) && !NOT_INTERACTIVE.test(args[0] ?? ""),
  launchArguments: ({ resume, fork, model, mode }) => [
    ...(resume ? [`--session=${resume}`] : []),
    ...(fork ? [`--session=${fork.id}`, "--fork"] : []),
    ...(model ? [`--model=${model}`] : []),
    ...(mode ? [mode === "auto" ? "--auto" : `--agent=${mode}`] : []),
  ],
  // It has rules for each tool, merged from several files, and no one mode.
  modeInForce: () => ({
    label: "Its own rules for each tool",
    source: "permission in opencode.json; with none, it edits and runs without asking",
  }),
  carries: {
    switches: /^--(auto|pure)$/,
    values: /^(-m|--model|--agent)$/,
    variables: /^(XDG_(DATA|CONFIG)_HOME|OPENCODE_(DB|CONFIG|CONFIG_DIR|PERMISSION))$/,
  },
  bind,
  commands,
  compactCommand: "compact",

  escapesToInterrupt: 2,
  // A message that follows a queued /compact would go into the summary, and get no turn.
  holdDuringTurn: "commands",
  readScreen,
  readDialog,
  commandsNeedPopup: true,
  pasteGapMs: 250,
  asTyped: (text) => (/^\S+$/.test(text) ? splitImagePaths(text) : [text]),
  // A pasted ! is plain text. A command in a subfolder has a slash in its name.
  isCommand: (text) => /^\/[\w:/-]+(\s|$)/.test(text),

  wrote: (record) => typeof record.event === "string" && "sessionID" in record,
  decode,
  journal: journalOf,
  ancestors: async () => [],
  subagentPath: async (path, id) => path.replace(/#[^#]*$/, `#${id}`),
};
