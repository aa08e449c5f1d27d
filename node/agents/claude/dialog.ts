/** Recognises Claude Code's dialogs. One lies below the last rule that starts at the left edge. */
import type { Option } from "../../../shared/model/prompt.ts";
import type { PaneView } from "../../tmux/panes.ts";
import type { Dialog } from "../adapter.ts";
import { dedent, effectOf, type Item, numbered, readMenu, unwrap } from "../menu.ts";
import { readRows } from "../screen.ts";

const INNER_RULE = /^\s*[╌─]{8,}$/;
const FREE_TEXT = /^(Type something|Tell Claude what to change)/;
const STARTUP =
  /Trust this folder\?|trust the files|Do you want to use this API key\?|Make auto mode your default|Select login method/;

/** A question's option has its description on the rows below. A row belongs to the label only if it had to wrap. */
function choiceOf({ rows }: Item, width: number): Omit<Option, "id"> {
  const wrapped = (y: number): boolean =>
    (rows[y - 1] ?? "").length + (rows[y]?.trim().split(" ")[0] ?? "").length >= width;
  let end = 1;
  while (end < rows.length && wrapped(end)) end++;
  const [, tick, label = ""] = /^(?:\[(.)\] )?(.*)/.exec(unwrap(rows.slice(0, end))) ?? [];
  const takesText = FREE_TEXT.test(label) || undefined;
  const checked = tick === undefined || takesText ? undefined : tick !== " ";
  return { label, effect: "choice", description: unwrap(rows.slice(end)) || undefined, takesText, checked };
}

function approvalOf({ rows }: Item): Omit<Option, "id"> {
  const label = unwrap(rows).replace(/ \((shift\+tab|esc)\)$| shift\+tab to approve.*/, "");
  return {
    label,
    effect: effectOf(label, /^Yes(, manually approve edits)?$/),
    takesText: FREE_TEXT.test(label) || undefined,
  };
}

const withoutGutter = (row: string): string => row.replace(/^(\s*)│( |$)/, "$1");

/** What stands between the dashed rules. A long text loses its top, and with it the first rule. */
function framed(rows: string[]): string[] {
  const dashed = rows.flatMap((row, y) => (/^\s*╌{8,}$/.test(row) ? y : []));
  return rows.slice(dashed.length > 1 ? (dashed[0] ?? 0) + 1 : 0, dashed.at(-1)).map(withoutGutter);
}

export function readDialog(view: PaneView): Dialog | undefined {
  const all = readRows(view.lines).map(({ text }) => text);
  const rule = all.findLastIndex((row) => /^[─▔]{8}/.test(row));
  const rows = all.slice(rule + 1);
  const menu = readMenu(rows, /^(Yes|No)\b|^ {3}(Submit|Next)$/);
  if (!menu) return undefined;
  const { items, highlighted } = menu;
  const above = rows.slice(0, menu.top);
  const paragraphs = above
    .join("\n")
    .split(/\n\n+/)
    .map((paragraph) => unwrap(paragraph.split("\n").map(withoutGutter)))
    .filter(Boolean);
  // Less the pointer, the number and the margins.
  const width = (all[rule]?.length ?? Infinity) - 9;
  const choices = (): Option[] => numbered(items.map((item) => choiceOf(item, width)));

  // An approval's question is the last thing above its options, so no command can pose as it.
  const start = above.findLastIndex((row) => /^\s*(Do you want to|Would you like to) /.test(row));
  const question = unwrap(above.slice(Math.max(0, start)));
  const body = above.slice(0, Math.max(0, start));
  const [title = ""] = paragraphs;
  if (
    items.some(({ rows: [first = ""] }) => /^(\[.\] )?Type something|^Submit answers/.test(first)) ||
    (rule >= 0 && /^Ask\b/.test(title))
  ) {
    return { kind: "question", question: paragraphs.at(-1) ?? "", options: choices(), highlighted };
  }
  if (start >= 0 && !question.includes("API key") && /^Yes\b/.test(items[0]?.rows[0] ?? "")) {
    const approval = { question, options: numbered(items.map(approvalOf)), highlighted, cut: rule < 0 };
    if (question === "Would you like to proceed?") return { ...approval, kind: "plan", subject: dedent(framed(body)) };
    if (
      title.startsWith("Bash command") ||
      (rule < 0 && question === "Do you want to proceed?" && body.some((row) => INNER_RULE.test(row)))
    ) {
      // Claude may add a warning of its own under the command.
      const warning = unwrap(body.slice(body.findLastIndex((row) => INNER_RULE.test(row)) + 1).map(withoutGutter));
      return { ...approval, kind: "command", question: `${question} ${warning}`.trim(), subject: dedent(framed(body)) };
    }
    const kind = /^Do you want to (make this edit|create|overwrite)/.test(question) ? "edit" : "tool";
    const cut = approval.cut || body.some((row) => /\[\+\d+ chars\]|…$/.test(row));
    return { ...approval, kind, cut, subject: dedent(body.filter((row) => !INNER_RULE.test(row)).map(withoutGutter)) };
  }
  const asked = paragraphs.find((paragraph) => STARTUP.test(paragraph));
  if (asked === undefined) return undefined;
  const options = numbered(items.map(({ rows: parts }) => ({ label: unwrap(parts), effect: "choice" })));
  const subject = paragraphs.filter((paragraph) => paragraph !== asked).join("\n");
  return { kind: "startup", question: asked, subject, options, highlighted };
}
