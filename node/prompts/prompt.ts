/** Makes the prompt that a user sees from a dialog on the screen and the calls that the transcript has open. */
import { basename } from "node:path";
import type { Prompt } from "../../shared/model/prompt.ts";
import type { Dialog } from "../agents/adapter.ts";
import { dedent } from "../agents/menu.ts";
import { readRows } from "../agents/screen.ts";
import type { PaneView } from "../tmux/panes.ts";
import type { OpenCall, OpenCalls } from "../transcripts/calls.ts";

const UNKNOWN_ROWS = 40;
/** So much of a command is no coincidence. */
const CUT_MATCH_CHARS = 20;
const OFF_SCREEN = "[Part of it may be off the screen. Look in the terminal.]";
/** Known prefixes of keys, and any long run of letters with digits in it. A path or a word is neither. */
const SECRET = /\b(?:sk-|AIza)[\w.-]+|(?<![\w/.-])(?=[\w-]*\d)(?=[\w-]*[a-z])[\w-]{24,}|\b[A-Z\d]{4}-[A-Z\d]{4,5}\b/g;

/** A login screen can show a key or a device code, and prompts are stored and pushed. */
const scrub = (text: string): string => text.replace(SECRET, "[hidden]");
const squeeze = (text: string): string => text.replace(/\s+/g, "");

/** The screen wraps and cuts a command. The transcript's is taken only if it is certainly the same one. */
function commandCall({ subject = "", cut }: Dialog, open: OpenCalls): OpenCall | undefined {
  const shown = squeeze(subject);
  const matches = open.calls.filter(({ text }) =>
    cut && shown.length >= CUT_MATCH_CHARS ? squeeze(text).includes(shown) : squeeze(text) === shown,
  );
  return new Set(matches.map(({ text, folder }) => `${text} ${folder}`)).size === 1 ? matches[0] : undefined;
}

/**
 * A wrong diff is worse than a cut one. So only one open call may name the file, and the dialog must show one of that
 * call's lines as changed: a subagent's edit is asked about here too, and is not in this transcript.
 */
function fullDiffs({ subject = "", question }: Dialog, open: OpenCalls): Prompt["diffs"] {
  const words = squeeze(question + subject);
  const named = (path: string): boolean => words.includes(squeeze(basename(path)));
  const [{ diffs } = { diffs: undefined }, rival] = open.calls.filter(({ text }) => text.split(", ").some(named));
  if (rival || !diffs?.every(({ path }) => named(path))) return undefined;
  const lines = diffs.flatMap(({ patch }) => patch.split("\n")).filter((line) => /^[+-].*\S/.test(line));
  const changed = [...subject.matchAll(/^\s*\d+ +([+-])(.*)/gm)];
  const shown = changed.some(([, sign, row = ""]) =>
    lines.some((line) => line[0] === sign && squeeze(row).includes(squeeze(line.slice(1)).slice(0, CUT_MATCH_CHARS))),
  );
  // A call that writes a whole file does not say what it overwrites, but the screen does.
  const hidesRemovals = changed.some(([, sign]) => sign === "-") && !lines.some((line) => line.startsWith("-"));
  return shown && !hidesRemovals ? diffs : undefined;
}

/** What the screen shows, with a mark if that is not all. */
function shownSubject({ kind, subject = "", cut }: Dialog, { calls }: OpenCalls): string {
  if (kind === "startup") return scrub(subject);
  if (!cut) return subject;
  const input = kind === "tool" && calls.length === 1 && calls[0]?.input;
  return [subject, OFF_SCREEN, ...(input ? ["", "The one open call in the transcript:", input] : [])].join("\n");
}

/** An approval that has lost its subject or its No to a small pane would invite a blind yes. */
function isWhole({ kind, subject, options }: Dialog): boolean {
  const effects = options.map(({ effect }) => effect);
  if (kind === "plan" || !effects.includes("allow")) return true;
  return effects.includes("deny") && (kind === "tool" || !!subject);
}

function unknownPrompt(view: PaneView): Omit<Prompt, "id"> {
  const rows = readRows(view.lines).map(({ text }) => text);
  // A rule across the pane, with a dialog's worth of rows below it, is that dialog's top.
  const top = rows.findLastIndex((row, y) => /^[─▔]{20,}$/.test(row) && rows.slice(y).filter(Boolean).length > 5);
  const screen = scrub(
    dedent(
      dedent(rows.slice(top + 1))
        .split("\n")
        .slice(-UNKNOWN_ROWS),
    ),
  );
  const question = "A dialog is open";
  return { kind: "unknown", question, text: question, options: [], screen };
}

export function promptOf(view: PaneView, dialog: Dialog | undefined, open: OpenCalls): Omit<Prompt, "id"> {
  if (!dialog || !isWhole(dialog)) return unknownPrompt(view);
  const { kind, options } = dialog;
  const call = kind === "command" ? commandCall(dialog, open) : undefined;
  const question = call?.folder ? `${dialog.question} It runs in ${call.folder}.` : dialog.question;
  const subject = call?.text ?? (kind === "plan" ? open.plan : undefined) ?? (shownSubject(dialog, open) || undefined);
  const diffs = kind === "edit" ? fullDiffs(dialog, open) : undefined;
  const about = diffs?.map(({ path }) => path).join("\n") ?? subject;
  return { kind, question, subject, diffs, options, text: about ? `${question}\n${about}` : question };
}

/** Equal for as long as the same thing is asked, wherever the highlight is and however the rows wrap. */
export function wordsOf({ text, screen = "", options, diffs }: Omit<Prompt, "id">): string {
  // An unknown dialog may hold a clock.
  const words = [text, screen.replace(/\P{L}/gu, ""), diffs, options.map(({ label, checked }) => [label, checked])];
  return JSON.stringify(words).replace(/\\n|\s/g, "");
}
