/** Gemini CLI. */
import { randomUUID } from "node:crypto";
import { basename, dirname, join } from "node:path";
import type { Adapter } from "../adapter.ts";
import { firstRecord } from "../files.ts";
import { string } from "../json.ts";
import { isSlashOrBang } from "../typing.ts";
import { bind } from "./bind.ts";
import { commands } from "./commands.ts";
import { decode } from "./decode.ts";
import { readDialog, readScreen } from "./screen.ts";
import { cleansUpAtStart, modeInForce, MODES } from "./settings.ts";

const NOT_INTERACTIVE = /^(mcp|extensions?|skills?|hooks?)$/;
const NOT_INTERACTIVE_FLAG = /^(-p|--prompt|--acp|--experimental-acp|--list-sessions|-v|--version|-h|--help)(=|$)/;

export const gemini: Adapter = {
  id: "gemini",
  label: "Gemini CLI",
  program: "gemini",
  markers: /^GEMINI_CLI$/,
  models: [],
  efforts: [],
  modes: MODES,
  lacks: ["effort", "systemPrompt"],

  recognises: (program, args) =>
    (basename(program) === "gemini" || /\/gemini-cli\/(bundle\/gemini|dist\/index)\.js$/.test(program)) &&
    !NOT_INTERACTIVE.test(args[0] ?? "") &&
    !args.some((arg) => NOT_INTERACTIVE_FLAG.test(arg)),
  launchArguments: ({ resume, fork, model, mode }) => [
    fork ? `--session-file=${fork.path}` : resume ? `--resume=${resume}` : `--session-id=${randomUUID()}`,
    ...(model ? [`--model=${model}`] : []),
    ...(mode ? [`--approval-mode=${mode}`] : []),
  ],
  modeInForce,
  harmsUnused: (cwd, env) =>
    cleansUpAtStart(cwd, env)
      ? "A second Gemini would delete its conversation. Send it one first, or set general.sessionRetention.enabled to false in Gemini's settings."
      : undefined,
  carries: {
    switches: /^(-[sy]|--(sandbox|yolo|skip-trust))$/,
    values: /^(-[me]|--(model|approval-mode|(admin-)?policy|allowed-[\w-]+|extensions|include-directories))$/,
    variables: /^GEMINI_CLI_HOME$/,
  },
  bind,
  commands,
  compactCommand: "compress",

  holdDuringTurn: "messages",
  pasteGuardMs: 250,
  readScreen,
  readDialog,
  // Gemini puts @ before a paste that is the path of a file. Its last character goes by itself, and then it is none.
  asTyped: (text) => (/^\S*\/.*\S$/.test(text) ? text.split(/(?=.$)/u) : [text]),
  // A pasted ! is plain text.
  isCommand: (text) => isSlashOrBang(text) && !text.startsWith("!"),

  wrote: (record) =>
    "projectHash" in record ||
    "$set" in record ||
    (typeof record.id === "string" && "content" in record && !("sessionId" in record)),
  decode,
  ancestors: async () => [],
  subagentPath: async (path, id) =>
    join(dirname(path), basename(string((await firstRecord(path)).sessionId) ?? ""), `${id}.jsonl`),
};
