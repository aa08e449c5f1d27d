/** A message as it goes into a pane. */
import type { Adapter } from "../agents/adapter.ts";

/** This much of a text's end is not on a screen by chance. */
const END_CHARS = 40;

/** A control character would act as a key, and ESC could end the paste early. */
export function clean(text: string): string {
  return text
    .replace(/\p{Cs}/gu, "\ufffd")
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "");
}

export function pastesFor(adapter: Adapter, text: string, pasted: boolean, rows: number): string[] {
  const pastes = pasted ? [text] : adapter.asTyped(text, rows);
  if (adapter.commandsNeedPopup && /^\/[\w:-]+(\s|$)/.test(text)) return pastes;
  // After a backslash, Enter is a newline. After `@a`, `$a` or `/a`, it picks from a popup. The CLIs trim the space.
  const lastWord = /\S*$/.exec(text.slice(-1000))?.[0] ?? "";
  return /^[@$/#:]|\\$/.test(lastWord) ? [...pastes, " "] : pastes;
}

/** Only ASCII, which every terminal draws alike. */
const letters = (some: string): string => some.replace(/[^a-z\d]/gi, "");

/** Whether all that shows in the input box is from this text. */
export function showsOnly(pieces: string[], text: string): boolean {
  const all = letters(text);
  return pieces.every((piece) => all.includes(letters(piece)));
}

/** Whether the box holds this text to its end. A long one scrolls, or hides behind a placeholder. */
export function showsWhole(pieces: string[], text: string, trustPlaceholder: boolean): boolean {
  if (!showsOnly(pieces, text)) return false;
  if (pieces.length > 1 && letters(pieces.at(-1) ?? "") === "") return trustPlaceholder;
  const bare = (some: string): string => some.normalize().replace(/\s/g, "");
  return bare(pieces.join("")).endsWith(bare(text).slice(-END_CHARS));
}

/** Whether a shell's line ends with this text, but for a prompt on the right. */
export function endsAs(line: string, text: string): boolean {
  const end =
    text
      .trimEnd()
      .split(/[\n\t]/)
      .at(-1) ?? "";
  return `${line}  `.includes(`${end.slice(-END_CHARS)}  `);
}
