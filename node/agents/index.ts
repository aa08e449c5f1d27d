/** The CLIs that tmuster knows, and which of them a pane runs. */
import { basename } from "node:path";
import type { Agent } from "../../shared/model/session.ts";
import type { Process } from "../processes/process.ts";
import type { Adapter } from "./adapter.ts";
import { claude } from "./claude/index.ts";
import { codex } from "./codex/index.ts";
import { gemini } from "./gemini/index.ts";
import { opencode } from "./opencode/index.ts";

export const adapters: readonly Adapter[] = [claude, codex, opencode, gemini];

export function adapterOf(agent: Agent): Adapter | undefined {
  return adapters.find(({ id }) => id === agent);
}

const INTERPRETER = /^(node(js)?|bun|(ba|da|z)?sh)$/;

export function recognise(argv: string[]): Adapter | undefined {
  const script = INTERPRETER.test(basename(argv[0] ?? ""))
    ? argv.findIndex((arg, at) => at && !arg.startsWith("-"))
    : 0;
  // After -c comes a shell line, not a script.
  if (script < 0 || argv[script - 1] === "-c") return undefined;
  return adapters.find((adapter) => adapter.recognises(argv[script] ?? "", argv.slice(script + 1)));
}

/** The agent in front, or else a suspended one. An agent that it runs as a tool is further down, and does not count. */
export function findAgent(processes: Process[]): { adapter: Adapter; processes: Process[] } | undefined {
  const agents = processes.flatMap((process) => {
    const adapter = recognise(process.argv);
    return adapter ? [{ adapter, process }] : [];
  });
  const first = agents.find(({ process }) => process.foreground) ?? agents[0];
  if (!first) return undefined;
  const same = agents.filter(
    (one) => one.adapter === first.adapter && one.process.foreground === first.process.foreground,
  );
  return { adapter: first.adapter, processes: same.map(({ process }) => process) };
}
