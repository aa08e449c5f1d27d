/** What reading the CLIs' screens has in common. */
import type { Screen } from "./adapter.ts";

const ESCAPE = /\x1b\[([\d;:]*)m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|[\x0e\x0f]/g;

export interface Row {
  text: string;
  /** The same with dim characters left out. Both CLIs draw hints in the input box dim. */
  bright: string;
}

function dimAfter(parameters: string, before: boolean): boolean {
  let dim = before;
  const codes = parameters.split(";");
  for (let index = 0; index < codes.length; index++) {
    const code = codes[index];
    // The numbers inside a colour are no attributes.
    if (code === "38" || code === "48" || code === "58") index += codes[index + 1] === "5" ? 2 : 4;
    else if (code === "2") dim = true;
    else if (code === "" || code === "0" || code === "22") dim = false;
  }
  return dim;
}

/** tmux carries attributes over from one captured line to the next. */
export function readRows(lines: string[]): Row[] {
  let dim = false;
  return lines.map((line) => {
    const row = { text: "", bright: "" };
    line.split(ESCAPE).forEach((part: string | undefined, index) => {
      if (part === undefined) return;
      if (index % 2) dim = dimAfter(part, dim);
      else {
        row.text += part;
        if (!dim) row.bright += part;
      }
    });
    return { text: row.text.trimEnd(), bright: row.bright.trimEnd() };
  });
}

const DIALOG_HINT =
  /\b(esc|enter)( to)? (cancel|confirm|continue|decline|select|submit|back|skip|close|exit|quit|use)\b|↑\/↓|\besc$/i;
const CHOSEN_OPTION = /^\s*[❯›>] \d+\. /;
/** Key hints are the last thing in a dialog; they wrap in a narrow pane. */
const HINT_ROWS = 3;
const OPTION_ROWS = 16;

/** For a screen with no input box. */
export function dialogOrUnknown(rows: Row[]): Screen {
  const filled = rows.map(({ text }) => text).filter(Boolean);
  const hinted = DIALOG_HINT.test(filled.slice(-HINT_ROWS).join(" ").replace(/\s+/g, " "));
  return { kind: hinted || filled.slice(-OPTION_ROWS).some((text) => CHOSEN_OPTION.test(text)) ? "dialog" : "unknown" };
}
