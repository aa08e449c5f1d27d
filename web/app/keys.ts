/** The dashboard's keyboard shortcuts: which key means what, and who acts on it. */
import { composing } from "../ui/keyboard.ts";

export const SHORTCUTS = {
  next: { keys: ["j", "Alt ↓"], label: "Next session" },
  previous: { keys: ["k", "Alt ↑"], label: "Previous session" },
  filter: { keys: ["/"], label: "Filter the sessions" },
  create: { keys: ["n"], label: "New session" },
  compose: { keys: ["i"], label: "Write a message" },
  terminal: { keys: ["t"], label: "Type in the terminal" },
  panel: { keys: ["\\"], label: "Show or hide the terminal" },
  settings: { keys: [","], label: "Settings" },
  help: { keys: ["?"], label: "This list" },
} as const;

type Command = keyof typeof SHORTCUTS;

function commandOf(event: KeyboardEvent): Command | undefined {
  const target = event.target as Element;
  if (event.defaultPrevented || composing(event) || target.closest("dialog, [popover], .xterm")) return undefined;
  if (event.altKey && event.key === "ArrowDown") return "next";
  if (event.altKey && event.key === "ArrowUp") return "previous";
  // Many layouts type \ with AltGr or Option, which set the modifiers.
  const chord = (event.ctrlKey && !event.getModifierState("AltGraph")) || event.metaKey;
  if (chord || target.closest("input, textarea, select")) return undefined;
  return (Object.keys(SHORTCUTS) as Command[]).find((command) => SHORTCUTS[command].keys[0] === event.key);
}

/** Makes a `keydown` listener for the window. */
export function shortcuts(actions: Partial<Record<Command, () => void>>): (event: KeyboardEvent) => void {
  return (event) => {
    const command = commandOf(event);
    const action = command && actions[command];
    if (!action) return;
    event.preventDefault();
    action();
  };
}
