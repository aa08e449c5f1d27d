/** Recognises Codex's dialogs. Nothing frames one, so each is known by its heading. */
import type { Option } from "../../../shared/model/prompt.ts";
import type { PaneView } from "../../tmux/panes.ts";
import type { Dialog } from "../adapter.ts";
import { dedent, effectOf, type Item, numbered, readMenu, unwrap } from "../menu.ts";
import { readRows } from "../screen.ts";

/** The start of each kind's first row, as far as it fits any width. */
const HEADINGS: [RegExp, Dialog["kind"]][] = [
  [/^ {2}Would you like to run /, "command"],
  [/^ {2}Would you like to make /, "edit"],
  [/^ {2}(Would you like to |Do you want to |Allow the )/, "tool"],
  [/^ {2}Implement this plan\?/, "plan"],
  [/^ {2}Question \d+\/\d+/, "question"],
  [/^ {2}(Folder access|Update available|Hooks need review|Choose how you want|Meet GPT)/, "startup"],
];
const ONCE = /^(Yes, proceed|Yes, just this once|Yes, implement this plan|Allow)$/;
const CUT = /^\s*\[… \d+ lines\]/;

/** A description stands in a second column, and both columns wrap. */
function columnsOf({ rows }: Item): { label: string; description: string | undefined } {
  const gap = /\S {2,}(?=\S)/.exec(rows[0] ?? "");
  const column = gap ? gap.index + gap[0].length : Infinity;
  const label = unwrap(rows.map((row) => row.slice(0, column))).replace(/ \((\w|esc)\)$/, "");
  return { label, description: unwrap(rows.map((row) => row.slice(column))) || undefined };
}

function optionOf(item: Item, kind: Dialog["kind"]): Omit<Option, "id"> {
  const { label, description } = columnsOf(item);
  const choice = kind === "question" || kind === "startup" || label.startsWith("Yes, clear context");
  return { label, description, effect: choice ? "choice" : effectOf(label, ONCE) };
}

export function readDialog(view: PaneView): Dialog | undefined {
  const rows = readRows(view.lines).map(({ text }) => text);
  const menu = readMenu(rows, /(?!)/);
  if (!menu) return undefined;
  // All of a dialog is indented. The first heading counts, since a command below it may hold anything.
  const edge = rows.findLastIndex((row, y) => y < menu.top && /^\S/.test(row));
  const kindAt = (row: string): Dialog["kind"] | undefined => HEADINGS.find(([heading]) => heading.test(row))?.[1];
  const headings = rows.flatMap((row, y) => (y > edge && y < menu.top && kindAt(row) ? y : []));
  // The reply or the plan just above is indented too, and only a command's own heading is followed by its `$`.
  const isCommand = (y: number): boolean => kindAt(rows[y] ?? "") === "command";
  const start =
    (/proceed/.test(menu.items[0]?.rows[0] ?? "") ? headings.find(isCommand) : undefined) ?? headings.at(-1);
  const kind = start === undefined ? undefined : kindAt(rows[start] ?? "");
  if (start === undefined || !kind) return undefined;

  const above = rows.slice(start + Number(kind === "question"), menu.top);
  const dialog = {
    kind,
    options: numbered(menu.items.map((item) => optionOf(item, kind))),
    highlighted: menu.highlighted,
    // The transcript says nothing until all of a script's parallel calls are answered.
    serial: rows.filter((row) => /^[✔✗] You /.test(row)).length,
  };
  if (kind === "question") return { ...dialog, question: unwrap(above) };
  if (kind === "startup") {
    const text = unwrap(above);
    return {
      ...dialog,
      question: /Trust this folder\?/.exec(text)?.[0] ?? unwrap(above.slice(0, 1)),
      subject: dedent(above.slice(1)),
    };
  }
  const end = above.findIndex((row) => row.endsWith("?")) + 1;
  const [question, body] = [unwrap(above.slice(0, end)), above.slice(end)];
  const command = kind === "command" ? body.findIndex((row) => row.startsWith("  $ ")) : -1;
  if (kind === "edit") {
    // The changes are the last thing in the conversation, just above the dialog.
    const changes = /^• (Edited|Added|Deleted) /.test(rows[edge] ?? "") ? rows.slice(edge, start) : [];
    const cut = changes.length === 0 || changes.some((row) => row.includes("Show details"));
    return { ...dialog, question, subject: dedent([...changes, ...body]), cut };
  }
  // In a small pane all of a command can be folded away.
  if (command < 0 && kind === "command") return undefined;
  if (command < 0)
    return {
      ...dialog,
      question,
      subject: dedent(body),
      cut: body.some((row) => CUT.test(row) || /(\.\.\.|…)$/.test(row)),
    };
  const reason = unwrap(body.slice(0, command).filter((row) => row !== "  Environment: local"));
  const lines = body.slice(command);
  return {
    ...dialog,
    question: reason ? `${question} ${reason}` : question,
    subject: dedent(lines.filter((row) => !CUT.test(row))).slice(2),
    cut: lines.some((row) => CUT.test(row)),
  };
}
