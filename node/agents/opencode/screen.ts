/** Reads OpenCode's screen. Its input box and its dialogs have a bar down their left side; the box also has a foot. */
import type { Option } from "../../../shared/model/prompt.ts";
import type { PaneView } from "../../tmux/panes.ts";
import type { OpenCall } from "../../transcripts/calls.ts";
import type { Background, Dialog, Screen } from "../adapter.ts";
import { type Json, objects, string } from "../json.ts";
import { dedent, effectOf, numbered, questionsIn, reviewOf, unwrap } from "../menu.ts";
import { letters } from "../recognition.ts";
import { readRows } from "../screen.ts";

const PLACEHOLDER = /\[(?:Pasted|Image)\s[^\]]*\]/;
const BUSY = /esc (again to )?interrupt|[⬝■]{3}|\[retrying/;
/** A wait of a minute or more. Only a server asks for one; OpenCode's own are shorter. */
const LONG_WAIT = /\[retrying in (\d+[mh]|~\d+ \w+)/;
/** Its own words for a subscription's limit, which are long enough to push the wait off the screen. */
const USAGE_LIMIT = /usage (limit reached|exceeded)/i;
const BUTTONS = /^ (Allow once {3}Allow always {3}Reject|Confirm {3}Cancel)/;
const CUSTOM = "Type your own answer";
/** The last row of the sidebar that a wide pane has, which starts in that sidebar's first column. */
const SIDEBAR = /• OpenCode \d\S*$/;

interface Block {
  top: number;
  /** The column of its text. */
  left: number;
  rows: string[];
  /** The row of its foot, if it has one. */
  foot: number | undefined;
  /** The conversation above it. */
  history: string[];
}

export function lastBlock(view: PaneView): Block | undefined {
  const all = readRows(view.lines).map(({ text }) => text);
  const bottom = all.findLastIndex((row) => /^\s+┃/.test(row));
  if (bottom < 0) return undefined;
  const bar = all[bottom]?.indexOf("┃") ?? 0;
  const top = all.findLastIndex((row, y) => y < bottom && row[bar] !== "┃") + 1;
  const foot = /^\s+╹/.test(all[bottom + 1] ?? "");
  const right = SIDEBAR.exec(all.findLast(Boolean) ?? "")?.index ?? Infinity;
  const rows = all.slice(top, bottom + 1).map((row) => row.slice(bar + 3, right).trimEnd());
  return {
    top,
    left: bar + 3,
    rows,
    foot: foot ? bottom + 1 : undefined,
    history: all.slice(0, top).map((row) => row.slice(0, right)),
  };
}

/** The keys that a question or another dialog names in its last rows. In a narrow pane each wraps by itself. */
function hintsOf(rows: string[]): string | undefined {
  const hints = dedent(rows).split("\n\n").at(-1) ?? "";
  return /\benter\b/.test(hints) && /\b(submit|confi|toggle)/.test(hints) ? hints : undefined;
}

/** While it waits to try a request again, its footer has the error, drawn over the spinner. */
function limitIn(footer: string): string | undefined {
  const words = footer.replace(/[⬝■\s]+/g, " ").trim();
  if (!LONG_WAIT.test(words) && !USAGE_LIMIT.test(words)) return undefined;
  return words.replace(/ ?(To |\(click|\[retrying).*/, "");
}

export function readScreen(view: PaneView): Screen {
  const block = lastBlock(view);
  if (!block) return { kind: "unknown" };
  const { top, left, rows, foot } = block;
  if (foot === undefined)
    return { kind: rows.some((row) => BUTTONS.test(row)) || hintsOf(rows) ? "dialog" : "unknown" };
  const footer = readRows(view.lines.slice(foot + 1))
    .map(({ text }) => text)
    .join(" ");
  const [busy, limit] = [BUSY.test(footer), limitIn(footer)];
  const { x, y, visible } = view.cursor;
  // A picker floats over the box, takes the cursor, and has "esc" in its corner.
  if (!visible || y <= top || y >= foot - 2)
    return { kind: block.history.some((row) => /\S {3,}esc\b/.test(row)) ? "dialog" : "unknown", limit };
  const typed = rows.slice(1, -2).join(" ");
  const empty =
    x === left && y === top + 1 && (typed.trim() === "" || typed.startsWith("Ask anything")) && rows.at(-1) !== "Shell";
  return empty ? { kind: "ready", busy, limit } : { kind: "draft", busy, limit, pieces: typed.split(PLACEHOLDER) };
}

/** The selection shows only as a background that differs from the one just inside the bar. */
function isLit(line: string, words: string): boolean {
  const backgroundAt = (end: number): string | undefined =>
    line
      .slice(0, end)
      .match(/\x1b\[(?:48[;:][\d;:]+|4[0-79]|10[0-7])m/g)
      ?.at(-1);
  const inside = line.indexOf(" ", line.indexOf("┃"));
  return backgroundAt(line.indexOf(words, inside)) !== backgroundAt(inside);
}

function readApproval(rows: string[], lines: string[], at: number): Dialog {
  const labels = BUTTONS.exec(rows[at] ?? "")?.[1]?.split("   ") ?? [];
  const [heading = "", ...body] = dedent(rows.slice(0, at)).split("\n");
  const again = labels[0] === "Confirm";
  const options = numbered(
    labels.map((label) => ({
      label,
      effect:
        label === "Confirm"
          ? "allow-always"
          : again
            ? "choice"
            : label === "Reject"
              ? "deny"
              : effectOf(label, /^Allow once$/),
    })),
  );
  const asked = { options, highlighted: labels.findIndex((label) => isLit(lines[at] ?? "", label)), sideways: true };
  const [title = ""] = body;
  // A long command or edit scrolls inside the dialog, with no sign that there is more.
  if (/^\s*# /.test(title) && body.some((row) => row.startsWith("$ "))) {
    const command = body
      .slice(body.findIndex((row) => row.startsWith("$ ")))
      .join("\n")
      .slice(2);
    return { ...asked, kind: "command", question: "Run this shell command?", subject: command, cut: true };
  }
  return {
    ...asked,
    kind: /^\s*→ Edit/.test(title) ? "edit" : "tool",
    question: heading.replace(/^△ /, ""),
    subject: dedent(body),
    cut: !again,
  };
}

/** Nothing shows where a wrapped label ends and its description begins, but `given`, from the call, does. */
function choiceOf(first: string, rest: string[], given: Json[]): Omit<Option, "id"> {
  const [, tick, label = ""] = /^\d+\. (?:\[(.)\] )?(.*)/.exec(first) ?? [];
  const [below, checked] = [unwrap(rest) || undefined, tick === undefined ? undefined : tick !== " "];
  if (label !== CUSTOM) {
    const texts = given.map((one) => ({ label: string(one.label) ?? "", description: string(one.description) }));
    const whole = texts.find((one) => letters(one.label + (one.description ?? "")) === letters(label + (below ?? "")));
    return { ...(whole?.label.startsWith(label) ? whole : { label, description: below }), effect: "choice", checked };
  }
  return (below ?? label) === CUSTOM
    ? { label, effect: "choice", takesText: true }
    : { label: below ?? label, effect: "choice", checked };
}

/** Tick boxes and several questions come with a row of tabs, of which the last is a review of the answers. */
function readQuestion(rows: string[], lines: string[], calls: OpenCall[]): Dialog | undefined {
  const hints = hintsOf(rows);
  if (!hints?.includes("dismiss")) return undefined;
  const top = hints.includes("⇆") ? rows.findIndex((row) => /\bConfirm$/.test(row)) + 1 : 0;
  if (!hints.includes("select")) {
    const [heading, ...answers] = dedent(rows.slice(top)).split("\n\n").slice(0, -1);
    return heading === "Review" ? reviewOf(answers) : undefined;
  }
  const starts = rows.flatMap((row, y) => (/^\d+\. /.test(row) ? y : []));
  const first = starts.findLastIndex((y) => rows[y]?.startsWith("1. "));
  if (first < 0) return undefined;
  const items = starts.slice(first);
  const given = questionsIn(calls).flatMap(({ options }) => objects(options));
  const options = items.map((y, index) =>
    choiceOf(rows[y] ?? "", rows.slice(y + 1, items[index + 1] ?? rows.indexOf("", y)), given),
  );
  const endsInTab = options.some(({ checked }) => checked !== undefined);
  return {
    kind: "question",
    question: unwrap(rows.slice(top, items[0])).replace(/ \(select all that apply\)$/, ""),
    options: numbered(endsInTab ? [...options, { label: "Next", effect: "choice" }] : options),
    highlighted: items.findIndex((y) => isLit(lines[y] ?? "", /^\d+\./.exec(rows[y] ?? "")?.[0] ?? "")),
    enterOpensText: true,
    endsInTab,
  };
}

export function readDialog(view: PaneView, background?: Background): Dialog | undefined {
  const block = lastBlock(view);
  if (!block || block.foot !== undefined) return undefined;
  const lines = view.lines.slice(block.top);
  const buttons = block.rows.findLastIndex((row) => BUTTONS.test(row));
  const dialog =
    buttons >= 0 && block.rows.some((row) => row.startsWith("△ "))
      ? readApproval(block.rows, lines, buttons)
      : readQuestion(block.rows, lines, background?.calls ?? []);
  // With no colours nothing shows which option Enter would pick.
  return dialog && dialog.highlighted >= 0 ? dialog : undefined;
}
