/** The dashboard's keyboard shortcuts: which key means what, and who acts on it. */
import { composing } from "../ui/keyboard.ts";

/** Letters that go on this soon after their field has vanished are still part of a sentence. */
const TYPING_MS = 1000;

export const SHORTCUTS = {
  next: { keys: ["j", "Alt ↓"], label: "Next session" },
  previous: { keys: ["k", "Alt ↑"], label: "Previous session" },
  inbox: { keys: ["h"], label: "Inbox" },
  filter: { keys: ["/"], label: "Filter the sessions" },
  create: { keys: ["n"], label: "New session" },
  several: { keys: ["m"], label: "Message several agents" },
  compose: { keys: ["i"], label: "Write a message" },
  terminal: { keys: ["t"], label: "Type in the terminal" },
  panel: { keys: ["\\"], label: "Show or hide the terminal" },
  settings: { keys: [","], label: "Settings" },
  help: { keys: ["?"], label: "This list" },
} as const;

export const INBOX_SHORTCUTS = {
  allow: { keys: ["a"], label: "Allow, this once" },
  deny: { keys: ["d"], label: "Deny" },
  reply: { keys: ["r"], label: "Reply" },
  seen: { keys: ["e"], label: "Mark as seen" },
  open: { keys: ["o"], label: "Open the session" },
} as const;

const COMMANDS = { ...SHORTCUTS, ...INBOX_SHORTCUTS };

type Command = keyof typeof COMMANDS;

let typedAt = -Infinity;

function typing({ key, target, timeStamp }: KeyboardEvent): boolean {
  const inField = (target as Element).closest("input, textarea, select") !== null;
  if (!inField && (target !== document.body || timeStamp - typedAt > TYPING_MS)) return false;
  typedAt = key === "Enter" || key === "Escape" ? -Infinity : timeStamp;
  return true;
}

function commandOf(event: KeyboardEvent): Command | undefined {
  const target = event.target as Element;
  if (target.closest("dialog, [popover], .xterm")) return undefined;
  const text = typing(event);
  if (event.defaultPrevented || composing(event)) return undefined;
  if (event.altKey && event.key === "ArrowDown") return "next";
  if (event.altKey && event.key === "ArrowUp") return "previous";
  // Many layouts type \ with AltGr or Option, which set the modifiers.
  const chord = (event.ctrlKey && !event.getModifierState("AltGraph")) || event.metaKey;
  if (chord || text) return undefined;
  return (Object.keys(COMMANDS) as Command[]).find((command) => COMMANDS[command].keys[0] === event.key);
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
