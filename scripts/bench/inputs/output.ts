/** What the programs in a pane print: floods, and a TUI's redraws. */
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import type { Machine } from "../../../test/harness/machine.ts";
import type { Random } from "./random.ts";

export interface Workload {
  name: string;
  /** Puts its files on the machine, and gives the shell line that starts it. */
  install(machine: Machine): string;
  /** Matches a screen that shows its output. */
  shows: RegExp;
}

const LOG_LINE = /req=[0-9a-f]{12}/;
const TUI_FRAMES = 100;
const TUI_WIDTH = 100;

function paced(name: string, pieces: string[], interval: number): Workload["install"] {
  return (machine) => {
    machine.write(`${name}.json`, JSON.stringify(pieces));
    copyFileSync(new URL("play.js", import.meta.url), join(machine.home, "play.mjs"));
    return `node play.mjs ${name}.json ${interval}`;
  };
}

export function log(random: Random, bytes: number): string {
  let text = "";
  while (text.length < bytes) {
    const level = random.pick(["INFO", "INFO", "INFO", "DEBUG", "WARN"]);
    text += `${level} [${random.word()}] req=${random.hex(12)} ${random.prose(random.between(20, 70))} ${random.size(1, 5000)}ms\n`;
  }
  return text;
}

/** 1 MB a second, for 8 s. */
export function steadyLog(random: Random): Workload {
  const pieces = Array.from({ length: 800 }, () => log(random, 10_000));
  return { name: "1 MB/s log", install: paced("steady", pieces, 10), shows: LOG_LINE };
}

/** As fast as tmux takes it. 4 GB in all, which outlasts any measure. */
export function cat(random: Random): Workload {
  const text = log(random, 4_000_000);
  const install = (machine: Machine): string => {
    machine.write("log", text);
    return "cat $(yes log | head -1000)";
  };
  return { name: "cat", install, shows: LOG_LINE };
}

export const yes: Workload = { name: "yes", install: () => "yes", shows: /^y\ny$/m };

/**
 * An agent at work, drawn as Ink draws: each frame erases the last one and prints every line again, 20 times a second.
 * The spinner and the counters move in each frame, the reply grows by a word, and now and then a step is ticked off.
 */
export function tui(random: Random): Workload & { frames: number; last: string[] } {
  const paint = (colour: string, text: string): string => `\x1b[${colour}m${text}\x1b[0m`;
  const tools = Array.from({ length: 4 }, () => [
    `${paint("32", "●")} ${paint("1", "Read")}(src/${random.word()}/${random.word()}.ts)`,
    paint("2", `  └ ${random.prose(random.between(40, 90))}`),
  ]).flat();
  const steps = Array.from({ length: 5 }, () => random.prose(random.between(30, 70)));
  const rule = "─".repeat(TUI_WIDTH);
  let reply = random.prose(150);
  let tokens = 0;
  let last: string[] = [];
  const pieces = Array.from({ length: TUI_FRAMES }, (_, frame) => {
    const erase = "\x1b[1A\x1b[2K".repeat(last.length);
    reply += ` ${random.word()}`;
    tokens += random.between(1, 9);
    const done = Math.floor((frame * steps.length) / TUI_FRAMES);
    last = [
      ...tools,
      "",
      ...(reply.match(new RegExp(`\\S.{0,${TUI_WIDTH - 1}}(?= |$)`, "g")) ?? []),
      "",
      `${paint("38;5;174", `${"·✢*✶✻✽"[frame % 6]} Working…`)} ${paint("2", `(${(frame / 20).toFixed(2)}s · ${tokens} tokens)`)}`,
      ...steps.map((step, index) => (index < done ? paint("2;9", `  ☒ ${step}`) : `  ☐ ${step}`)),
      paint("2", `╭${rule}╮`),
      `${paint("2", "│")} > ${" ".repeat(TUI_WIDTH - 3)}${paint("2", "│")}`,
      paint("2", `╰${rule}╯`),
    ];
    return `${erase}${last.join("\n")}\n`;
  });
  return { name: "TUI", install: paced("tui", pieces, 50), shows: /Working… \(([\d.]+)s/, frames: TUI_FRAMES, last };
}
