/** Reads Claude Code's screen. Its input box lies between two rules that start at the left edge; prose is indented. */
import type { PaneView } from "../../tmux/panes.ts";
import type { Screen } from "../adapter.ts";
import { dialogOrUnknown, readRows, type Row } from "../screen.ts";

const RULE = /^[─╭╰]─/;
const PROMPT = /^[❯>!#](\s|$)/;
/** On the top rule, when a tall draft has scrolled its prompt away. */
const SCROLLED = /↑ \d+ more/;
const PLACEHOLDER = /\[(?:Pasted\s+text|\.\.\.Truncated\s+text|Image)\s[^\]]*\]/;
/** Without colours a hint is not dim, so the usual ones are known by their words. */
const HINT = /^(Try ".*|Send a message to try again|Press up to edit queued messages)$/;

/** The box's rows. A tall draft can push either rule off the screen, and then only the cursor shows where it is. */
function findBox(rows: Row[], cursorY: number): { start: number; end: number; whole: boolean } | undefined {
  const rules = rows.flatMap(({ text }, y) => (RULE.test(text) ? y : []));
  const opensBox = (y: number): boolean => SCROLLED.test(rows[y]?.text ?? "") || PROMPT.test(rows[y + 1]?.text ?? "");
  const [last, beforeLast] = [rules.at(-1), rules.at(-2)];
  if (last === undefined) return undefined;
  if (beforeLast !== undefined && opensBox(beforeLast)) return { start: beforeLast + 1, end: last, whole: true };
  if (cursorY > last && opensBox(last)) return { start: last + 1, end: rows.length, whole: false };
  const indented = rows.slice(0, last).every(({ text }) => !/^\S/.test(text));
  return cursorY === last - 1 && indented ? { start: 0, end: last, whole: false } : undefined;
}

export function readScreen({ lines, cursor, title }: PaneView): Screen {
  // The agents view has the same box, but what is typed there starts a new session.
  if (title.endsWith("claude agents")) return { kind: "unknown" };
  const rows = readRows(lines);
  const found = findBox(rows, cursor.y);
  const box = found ? rows.slice(found.start, found.end) : [];
  const [first] = box;
  if (!found || !first) return dialogOrUnknown(rows);

  const below = rows.slice(found.end + 1);
  const footer = dialogOrUnknown(below);
  if (footer.kind === "dialog") return footer;
  const busy = below.some(({ text }) => text.includes("esc to interrupt"));
  const shown = first.text.slice(2);
  // The cursor is drawn over a hint's first letter, which is then not dim.
  const hint = first.bright.slice(2).length <= 1 && shown.length > 1;
  const cursorHome = cursor.y !== found.start || cursor.x <= 2;
  const empty = found.whole && /^[❯>]/.test(first.text) && cursorHome && (shown === "" || hint || HINT.test(shown));
  if (empty && box.slice(1).every(({ text, bright }) => text !== "" && bright === "")) return { kind: "ready", busy };
  const text = box.map(({ bright }) => bright.slice(2)).join(" ");
  return { kind: "draft", busy, pieces: text.split(PLACEHOLDER) };
}
