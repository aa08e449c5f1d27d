/** Reads Codex's screen. The cursor shows only in a text field, and the input box's prompt is at the left edge. */
import type { PaneView } from "../../tmux/panes.ts";
import type { Screen } from "../adapter.ts";
import { dialogOrUnknown, readRows } from "../screen.ts";

const PROMPT = /^[›»!]( |$)/;
const RULE = /^─/;
const PLACEHOLDER = /\[(?:Pasted Content|Image) [^\]]*\](?: #\d+)?/;
/** The keys under its notice that another process has the conversation. */
const OPEN_ELSEWHERE = /^ +r retry +f fork/;
/** Status lines and the notice of queued input lie between the running turn's line and the box. */
const BUSY_ROWS = 8;

export function readScreen({ lines, cursor }: PaneView): Screen {
  const rows = readRows(lines);
  const start = rows.findLastIndex(({ text }, y) => y <= cursor.y && text !== "" && !text.startsWith("  "));
  const first = rows[start];
  if (!cursor.visible || !first || !PROMPT.test(first.text)) {
    // The cursor is also away while a frame is drawn. A dialog takes the place of the box, so with a box there is none.
    const prompt = rows.findLastIndex(({ text }) => PROMPT.test(text));
    const boxed = RULE.test(rows[prompt - 1]?.text ?? "") && rows.slice(prompt).some(({ text }) => RULE.test(text));
    if (boxed) return { kind: "unknown" };
    return rows.some(({ text }) => OPEN_ELSEWHERE.test(text)) ? { kind: "dialog" } : dialogOrUnknown(rows);
  }

  // Older versions draw no rules; their box ends at an empty row.
  const ruled =
    rows.slice(0, start).some(({ text }) => RULE.test(text)) && rows.slice(start).some(({ text }) => RULE.test(text));
  const stop = rows.findIndex(({ text }, y) => y > cursor.y && (ruled ? RULE.test(text) : text === ""));
  const end = stop < 0 ? rows.length : stop;
  const box = rows.slice(start, end);
  // A message that came early stays in the box, over a hint that reads like a dialog's.
  if (rows.slice(end).some(({ text }) => text.startsWith("  Waiting for startup"))) return { kind: "unknown" };
  const footer = dialogOrUnknown(rows.slice(end));
  if (footer.kind === "dialog") return footer;

  const around = [
    ...rows.slice(Math.max(0, start - BUSY_ROWS), start).filter(({ text }) => /^[•◦] \w.* \(\d/.test(text)),
    ...rows.slice(end),
  ];
  const busy = around.some(({ text }) => text.includes("esc to interrupt"));
  const text = box.map(({ bright }) => bright.slice(2)).join(" ");
  const empty = !first.text.startsWith("!") && cursor.y === start && cursor.x === 2 && text.trim() === "";
  return empty ? { kind: "ready", busy } : { kind: "draft", busy, pieces: text.split(PLACEHOLDER) };
}
