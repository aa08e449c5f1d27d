/** Reads Gemini CLI's screen. A dialog is a box that ends the screen; otherwise the cursor is parked in the input. */
import type { Option } from "../../../shared/model/prompt.ts";
import type { PaneView } from "../../tmux/panes.ts";
import type { Background, Dialog, Screen } from "../adapter.ts";
import { dedent, effectOf, type Item, numbered, readMenu, reviewOf, unwrap } from "../menu.ts";
import { readRows } from "../screen.ts";
import { readQuestion } from "./question.ts";

/** `*` in YOLO mode, `!` in shell mode. With no colours the input has a frame of its own. */
const PROMPT = /^[ │][ ]?[>*!]( |$)/;
const HINT = /^ {0,2}(Type your|Press 'i'|Press 'Esc')/;
const PLACEHOLDER = /\[Pasted Text: [^\]]*\]/;
const HIDDEN = /^\.\.\. .*hidden/;
const STARTUP = /^(Do you trust|How would you like to authenticate)/;

const textsOf = ({ lines }: PaneView): string[] => readRows(lines).map(({ text }) => text);

/** The row of the input's prompt, if the cursor is in the input. A draft's further rows are indented, or empty. */
export function inputRow(rows: string[], cursor: PaneView["cursor"]): number | undefined {
  const y = rows.findLastIndex((row, at) => at <= cursor.y && row !== "" && !row.startsWith("   "));
  return cursor.x >= 3 && PROMPT.test(rows[y] ?? "") ? y : undefined;
}

/** The rows inside the box that ends the screen. A tall one has lost its top. */
function lastBox(rows: string[]): string[] | undefined {
  const bottom = rows.findLastIndex(Boolean);
  const margin = /^( ?)╰─/.exec(rows[bottom] ?? "")?.[1];
  if (margin === undefined) return undefined;
  const top = rows.findLastIndex((row, y) => y < bottom && !row.startsWith(`${margin}│`));
  return rows.slice(top + 1, bottom).map((row) => row.slice(margin.length + 2).replace(/\s*│$/, ""));
}

/** The dialog that offers another try or another model, less its list of slash commands. */
function limitIn(box: string[]): string | undefined {
  const words = unwrap(
    dedent(box)
      .split(/\n[\n/]/, 1)[0]
      ?.split("\n") ?? [],
  );
  return words.startsWith("Usage limit reached") ? words : undefined;
}

export function readScreen(view: PaneView): Screen {
  const rows = textsOf(view);
  const start = inputRow(rows, view.cursor);
  if (start === undefined) {
    const box = lastBox(rows);
    return box ? { kind: "dialog", limit: limitIn(box) } : { kind: "unknown" };
  }
  const busy = rows.slice(Math.max(0, start - 8), start).some((row) => /^ ?[\u2800-\u28ff] /.test(row));
  const first = rows[start] ?? "";
  const typed = first.replace(PROMPT, "");
  const home = view.cursor.y === start && view.cursor.x === first.length - typed.length;
  if (home && !/^.{1,2}!/.test(first) && HINT.test(typed) && typed.startsWith(" ")) return { kind: "ready", busy };
  return {
    kind: "draft",
    busy,
    pieces: [typed, ...rows.slice(start + 1, view.cursor.y + 1)].join(" ").split(PLACEHOLDER),
  };
}

function choiceOf({ rows: [label = "", ...rest] }: Item): Omit<Option, "id"> {
  return {
    label,
    effect: "choice",
    description: unwrap(rest) || undefined,
    takesText: label.startsWith("Enter a custom") || undefined,
  };
}

function approvalOf({ rows }: Item): Omit<Option, "id"> {
  const label = unwrap(rows).replace(/ \(esc\)$/, "");
  return { label, effect: effectOf(label, /^Allow once$/) };
}

export function readDialog(view: PaneView, background?: Background): Dialog | undefined {
  const rows = lastBox(textsOf(view))?.map((row) => row.replace(/^● /, "❯ ")) ?? [];
  const asks = rows[0] === "Answer Questions";
  const called = asks && background ? readQuestion(rows, background) : undefined;
  // A list that scrolls hides options.
  if (called || rows.some((row) => /^[▲▼]$/.test(row))) return called;
  const review = rows.indexOf("Review your answers:");
  if (asks && review >= 0 && rows.some((row) => row.startsWith("Enter to submit")))
    return reviewOf(
      dedent(rows.slice(review + 1))
        .split("\n\n")
        .slice(0, -1),
    );
  const menu = readMenu(rows, /(?!)/);
  if (!menu || menu.items.some((item) => /^\[.\]/.test(item.rows[0] ?? ""))) return undefined;
  const { items, highlighted } = menu;
  const above = rows.slice(0, menu.top);
  if (items[0]?.rows[0] !== "Allow once") {
    const paragraphs = above
      .join("\n")
      .split(/\n\n+/)
      .map((paragraph) => unwrap(paragraph.split("\n")))
      .filter(Boolean);
    const startup = paragraphs.find((paragraph) => STARTUP.test(paragraph));
    const asked = { options: numbered(items.map(choiceOf)), highlighted };
    if (startup)
      return {
        ...asked,
        kind: "startup",
        question: startup,
        subject: paragraphs.filter((one) => one !== startup).join("\n"),
      };
    const question = limitIn(rows) ?? paragraphs.filter((one) => one !== "Answer Questions").join(" ");
    return { ...asked, kind: "question", question };
  }

  const start = above.findLastIndex((row) => /^(Allow execution|Apply this change|Do you want to)/.test(row));
  const end = above.findIndex((row, y) => y >= start && row.endsWith("?"));
  if (start < 0) return undefined;
  const approval = {
    question: unwrap(above.slice(start, Math.max(start, end) + 1)),
    options: numbered(items.map(approvalOf)),
    highlighted,
  };
  const body = above.slice(0, start);
  const framed = body.flatMap((row) => (row.startsWith("│") ? row.slice(2).replace(/\s*│$/, "") : []));
  if (/^Allow execution of:? [['"]/.test(approval.question) && framed.length > 0) {
    const subject = framed.filter((row) => !HIDDEN.test(row)).join("\n");
    return { ...approval, kind: "command", subject, cut: framed.some((row) => HIDDEN.test(row)) };
  }
  const subject = dedent(body.filter((row) => !/^[╭╰]─/.test(row)).map((row) => row.replace(/^│ |\s*│$/g, "")));
  if (approval.question.startsWith("Apply")) return { ...approval, kind: "edit", subject };
  // An MCP tool's arguments get one row, and the rest is folded away.
  return { ...approval, kind: "tool", subject, cut: /…$|Ctrl\+O/m.test(subject) };
}
