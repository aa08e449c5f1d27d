/** How the CLI shows things to people. */
import type { ChatPage, Entry } from "../../shared/model/entry.ts";
import type { Session } from "../../shared/model/session.ts";
import type { Settings } from "./settings.ts";

export interface Context {
  settings: Settings;
  json: boolean;
}

/** Text from agents and panes stays text: none of it reaches the terminal as a control sequence. */
export function plain(text: string): string {
  return text.replace(/\x1b\[[\d;]*m|[^\P{Cc}\n\t]/gu, "");
}

export function print({ json }: Context, value: unknown, words: string): void {
  const output = json ? JSON.stringify(value) : plain(words);
  if (output) process.stdout.write(`${output}\n`);
}

/** Wide characters take two columns. */
function widthOf(text: string): number {
  return (
    [...text].length +
    (text.match(/[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uff01-\uff60\u{1f300}-\u{1faff}]/gu)?.length ?? 0)
  );
}

export function table(rows: string[][]): string {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => widthOf(row[column] ?? "")))) ?? [];
  const room = process.stdout.columns || Infinity;
  const line = (row: string[]): string =>
    row
      .map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - widthOf(cell)))
      .join("  ")
      .trimEnd();
  return rows.map((row) => [...line(row)].slice(0, room).join("")).join("\n");
}

export function statusWords({ status, reason, stale }: Session): string {
  return `${stale ? "stale: " : ""}${status}${reason ? ` (${reason})` : ""}`;
}

const indent = (text: string): string => text.replace(/^/gm, "    ");

export function entryWords(entry: Entry): string {
  const more = entry.cut && entry.kind !== "tool" ? " […]" : "";
  switch (entry.kind) {
    case "user":
      return `\n${entry.text.replace(/^/gm, "> ")}${more}${entry.queued ? " (queued)" : ""}\n`;
    case "assistant":
      return entry.text + more;
    case "reasoning":
      return `  (thinking) ${entry.text.split("\n")[0]}`;
    case "tool":
      return `  [${entry.name}] ${entry.text.split("\n")[0]}${entry.state === "done" ? "" : ` (${entry.state})`}`;
    case "plan": {
      const marks = { done: "x", active: ">", pending: " " };
      return ["  Plan:", entry.text, ...(entry.steps ?? []).map((step) => `[${marks[step.status]}] ${step.text}`)]
        .filter(Boolean)
        .map((line, index) => (index ? indent(line) : line))
        .join("\n");
    }
    case "notice":
      return entry.topic === "output" ? indent(entry.text) : `  -- ${entry.text}`;
  }
}

export function pageWords({ entries, notice, pane }: ChatPage): string {
  const words = entries.length
    ? entries.map(entryWords)
    : [notice ?? "Nothing has been said yet.", pane ? `\n${pane}` : ""];
  return words.join("\n").replace(/^\n+|\n+$/g, "");
}
