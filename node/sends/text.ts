/** A message as it goes into a pane. */
import type { Adapter } from "../agents/adapter.ts";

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

/** Whether all that shows in the input box is from this text. Only ASCII, which every terminal draws alike. */
export function showsOnly(pieces: string[], text: string): boolean {
  const letters = (some: string): string => some.replace(/[^a-z\d]/gi, "");
  const all = letters(text);
  return pieces.every((piece) => all.includes(letters(piece)));
}
