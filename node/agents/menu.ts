/** Reads a list of options with a pointer beside one of them, which is how both CLIs draw a dialog's choices. */
import type { Effect, Option } from "../../shared/model/prompt.ts";
import type { OpenCall } from "../transcripts/calls.ts";
import type { Dialog } from "./adapter.ts";
import { type Json, objects, parseObject } from "./json.ts";

const POINTER = /^\s*[❯›>] +\S/;
/** Key hints and a note or two follow the options. More than this, and the list is prose above something else. */
const ROWS_BELOW = 5;

export interface Item {
  /** Its rows, less the pointer, the number and the indent. */
  rows: string[];
}

export interface Menu {
  /** The row of its first option. */
  top: number;
  items: Item[];
  highlighted: number;
}

/** `startsItem` knows the options that have no number. */
export function readMenu(rows: string[], startsItem: RegExp): Menu | undefined {
  const pointer = rows.findLastIndex((row) => POINTER.test(row));
  if (pointer < 0) return undefined;
  const column = (rows[pointer] ?? "").search(/\S/) + 2;
  const inside = (y: number): string | undefined => {
    const row = rows[y] ?? "";
    return row.length > column && /^[\s❯›>↑↓]*$/.test(row.slice(0, column)) ? row.slice(column) : undefined;
  };
  /** Some menus leave an empty row before each numbered option. */
  const gap = (y: number): boolean => rows[y] === "" && /^([2-9]|\d\d)\. /.test(inside(y + 1) ?? "");
  let top = pointer;
  while (!/^1\. /.test(inside(top) ?? "") && (inside(top - 1) !== undefined || gap(top - 1))) top--;

  const numbered = /^1\. /.test(inside(top) ?? "");
  const menu: Menu = { top, items: [], highlighted: -1 };
  let [y, indent] = [top, 0];
  for (let row; (row = inside(gap(y) ? ++y : y)) !== undefined; y++) {
    const number = numbered && row.startsWith(`${menu.items.length + 1}. `) ? `${menu.items.length + 1}. ` : "";
    if (number || startsItem.test(row)) {
      // An arrow in place of the pointer says that more options are off the screen.
      if (/[↑↓]/.test(rows[y]?.slice(0, column) ?? "")) return undefined;
      indent = number.length;
      menu.items.push({ rows: [row.slice(indent).trimStart()] });
    } else if (menu.items.length === 0) return undefined;
    else if (numbered && !row.startsWith(" ")) break;
    else menu.items.at(-1)?.rows.push(row.slice(indent));
    if (y === pointer) menu.highlighted = menu.items.length - 1;
  }
  const whole = menu.items.length > 1 && menu.highlighted >= 0 && rows.slice(y).filter(Boolean).length <= ROWS_BELOW;
  return whole ? menu : undefined;
}

/** Rows that a pane's width has wrapped, as one line. */
export function unwrap(rows: string[]): string {
  return rows
    .map((row) => row.trim())
    .filter(Boolean)
    .reduce((line, row) => (line === "" || /\w[-/]$/.test(line) ? line + row : `${line} ${row}`), "");
}

/** Rows as a block of text, less their common indent and any empty rows around them. */
export function dedent(rows: string[]): string {
  const indent = Math.min(...rows.map((row) => row.search(/\S/)).filter((column) => column >= 0));
  return rows
    .map((row) => row.slice(indent).trimEnd())
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+|\n+$/g, "");
}

/** Only a plain yes counts as this once. Any other yes is taken to widen permissions, whatever it says. */
export function effectOf(label: string, once: RegExp): Effect {
  if (once.test(label)) return "allow";
  if (/^(Yes|Allow|Always)\b/.test(label)) return "allow-always";
  return /^(No|Cancel|Deny)\b/.test(label) ? "deny" : "choice";
}

export function numbered(options: Omit<Option, "id">[]): Option[] {
  return options.map((option, index) => ({ id: `${index + 1}`, ...option }));
}

/** What the open calls ask the user. OpenCode and Gemini CLI give each question the same fields. */
export function questionsIn(calls: OpenCall[]): Json[] {
  return calls.flatMap(({ input }) => objects(parseObject(input)?.questions));
}

/** The last tab of a dialog with several questions, where Enter sends the answers. */
export function reviewOf(answers: string[]): Dialog {
  const options = numbered([{ label: "Submit", effect: "choice" }]);
  return { kind: "question", question: "Submit these answers?", subject: answers.join("\n"), options, highlighted: 0 };
}
