/** Makes the prompt that a user sees from a dialog on the screen and the calls that the transcript has open. */
import { basename } from "node:path";
import type { Prompt } from "../../shared/model/prompt.ts";
import type { Dialog } from "../agents/adapter.ts";
import { dedent } from "../agents/menu.ts";
import { readRows } from "../agents/screen.ts";
import type { PaneView } from "../tmux/panes.ts";
import type { OpenCalls } from "../transcripts/calls.ts";

const UNKNOWN_ROWS = 24;
const OFF_SCREEN = "[Part of it is off the screen. Look in the terminal.]";
/** Known prefixes of keys, and any long run of letters with digits in it. A path or a word is neither. */
const SECRET = /\b(?:sk-|AIza)[\w.-]+|(?<![\w/.-])(?=[\w-]*\d)(?=[\w-]*[a-z])[\w-]{24,}|\b[A-Z\d]{4}-[A-Z\d]{4,5}\b/g;

/** A login screen can show a key or a device code, and prompts are stored and pushed. */
const scrub = (text: string): string => text.replace(SECRET, "[hidden]");
const squeeze = (text: string): string => text.replace(/\s+/g, "");

/** The screen wraps and cuts a command. The transcript's is taken only if it is certainly the same one. */
function fullCommand({ subject = "", cut }: Dialog, open: OpenCalls): string | undefined {
  const shown = squeeze(subject);
  const commands = new Set(
    open.calls
      .map(({ text }) => text)
      .filter((text) => (cut ? squeeze(text).includes(shown) : squeeze(text) === shown)),
  );
  return commands.size === 1 && shown ? [...commands][0] : undefined;
}

/** A subagent's edit is asked about here too, and is not in this transcript. So the screen must show the file and a line. */
function fullDiffs(view: PaneView, open: OpenCalls): Prompt["diffs"] {
  const screen = squeeze(
    readRows(view.lines)
      .map(({ text }) => text)
      .join(""),
  );
  const shown = (patch: string): boolean =>
    patch.split("\n").some((line) => /^[+-].*\S/.test(line) && screen.includes(squeeze(line.slice(1)).slice(0, 20)));
  const edits = open.calls.filter(
    ({ diffs }) =>
      diffs?.every(({ path }) => screen.includes(squeeze(basename(path)))) && diffs.some(({ patch }) => shown(patch)),
  );
  return edits.length === 1 ? edits[0]?.diffs : undefined;
}

function unknownPrompt(view: PaneView): Omit<Prompt, "id"> {
  const rows = readRows(view.lines).map(({ text }) => text);
  const screen = scrub(dedent(dedent(rows).split("\n").slice(-UNKNOWN_ROWS)));
  const question = "A dialog is open";
  return { kind: "unknown", question, text: question, options: [], screen };
}

export function promptOf(view: PaneView, dialog: Dialog | undefined, open: OpenCalls): Omit<Prompt, "id"> {
  if (!dialog) return unknownPrompt(view);
  const { kind, question, options, cut } = dialog;
  const recorded = kind === "command" ? fullCommand(dialog, open) : kind === "plan" ? open.plan : undefined;
  const shown =
    dialog.subject &&
    (kind === "startup" ? scrub(dialog.subject) : cut ? `${dialog.subject}\n${OFF_SCREEN}` : dialog.subject);
  const subject = recorded ?? (shown || undefined);
  const diffs = kind === "edit" ? fullDiffs(view, open) : undefined;
  const about = diffs?.map(({ path }) => path).join("\n") ?? subject;
  return { kind, question, subject, diffs, options, text: about ? `${question}\n${about}` : question };
}

/** Equal for as long as the same thing is asked, wherever the highlight is and however the rows wrap. */
export function wordsOf({ text, screen = "", options, diffs }: Omit<Prompt, "id">): string {
  // An unknown dialog may hold a clock.
  const words = [text, screen.replace(/\P{L}/gu, ""), diffs, options.map(({ label, checked }) => [label, checked])];
  return JSON.stringify(words).replace(/\\n|\s/g, "");
}
