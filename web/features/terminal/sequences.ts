/** What a terminal sends for the keys that a phone's keyboard lacks. */

const ARROWS = { Left: "D", Down: "B", Up: "A", Right: "C" };
const OTHERS = { Esc: "\x1b", Tab: "\t", Backspace: "\x7f", Enter: "\r" };

export type KeyName = keyof typeof ARROWS | keyof typeof OTHERS;

export function sequenceOf(key: KeyName, ctrl: boolean, applicationCursor: boolean): string {
  if (key in OTHERS) return OTHERS[key as keyof typeof OTHERS];
  return `\x1b${ctrl ? "[1;5" : applicationCursor ? "O" : "["}${ARROWS[key as keyof typeof ARROWS]}`;
}

/** Undefined for a character that has no control code. */
export function controlOf(char: string): string | undefined {
  return /^[ @-_a-z]$/.test(char) ? String.fromCharCode(char.charCodeAt(0) & 0x1f) : undefined;
}
