/** Reads Claude Code's screen. Its input box lies between two rules that start at the left edge; prose is indented. */
import type { PaneView } from "../../tmux/panes.ts";
import type { Screen } from "../adapter.ts";
import { dialogOrUnknown, readRows } from "../screen.ts";

const RULE = /^[─╭╰]─/;
const PROMPT = /^[❯>!#](\s|$)/;
const PLACEHOLDER = /\[(?:Pasted text|\.\.\.Truncated text|Image) [^\]]*\]/;
/** Without colours a hint is not dim, so the usual ones are known by their words. */
const HINT = /^(Try ".*|Send a message to try again|Press up to edit queued messages)$/;

export function readScreen(view: PaneView): Screen {
  const rows = readRows(view.lines);
  // The agents view has the same box, but what is typed there starts a new session.
  if (view.title.endsWith("claude agents")) return { kind: "unknown" };
  const bottom = rows.findLastIndex(({ text }) => RULE.test(text));
  const top = rows.findLastIndex(({ text }, index) => index < bottom && RULE.test(text));
  const box = top < 0 ? [] : rows.slice(top + 1, bottom);
  const [first] = box;
  // A draft taller than the box scrolls its prompt away.
  const scrolled = /↑ \d+ more/.test(rows[top]?.text ?? "");
  if (!first || !(scrolled || PROMPT.test(first.text))) return dialogOrUnknown(rows);

  const below = rows.slice(bottom + 1);
  const footer = dialogOrUnknown(below);
  if (footer.kind === "dialog") return footer;
  const busy = below.some(({ text }) => text.includes("esc to interrupt"));
  const shown = first.text.slice(2);
  // The cursor is drawn over a hint's first letter, which is then not dim.
  const hint = first.bright.slice(2).length <= 1 && shown.length > 1;
  const cursorHome = view.cursor.y !== top + 1 || view.cursor.x <= 2;
  const empty = /^[❯>]/.test(first.text) && cursorHome && (shown === "" || hint || HINT.test(shown));
  if (empty && box.slice(1).every(({ text, bright }) => text !== "" && bright === "")) return { kind: "ready", busy };
  const text = box.map(({ bright }) => bright.slice(2)).join(" ");
  return { kind: "draft", busy, pieces: text.split(PLACEHOLDER) };
}
