/** Puts text and keys into one pane. */
import { randomUUID } from "node:crypto";
import type { Key } from "../../shared/model/prompt.ts";
import { type Command, commandLine } from "./protocol.ts";
import type { Tmux } from "./tmux.ts";

/** tmux parses a line on a stack of bounded depth, and serves no other client while it runs one. */
const PASTES_PER_LINE = 200;

const KEYS: Record<Key | "ctrlC" | "clearLine", string> = {
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  tab: "\t",
  space: " ",
  enter: "\r",
  escape: "\x1b",
  ctrlC: "\x03",
  clearLine: "\x05\x15",
};

async function write(
  tmux: Tmux,
  paneId: string,
  pieces: string[],
  bracketed: boolean,
  ...also: Command[]
): Promise<void> {
  const buffer = `tmuster-${randomUUID()}`;
  // tmux 3.3 crashes, with every session, on a paste into a dead pane. So the test runs inside tmux, with no gap.
  const guarded = (flags: string): Command => [
    "if-shell",
    "-F",
    "-t",
    paneId,
    "#{pane_dead}",
    commandLine([["delete-buffer", "-b", buffer]]),
    commandLine([["paste-buffer", flags, "-b", buffer, "-t", paneId]]),
  ];
  for (let start = 0; start < pieces.length; start += PASTES_PER_LINE) {
    const pastes = pieces
      .slice(start, start + PASTES_PER_LINE)
      .flatMap((piece): Command[] => [
        ["set-buffer", "-b", buffer, "--", piece],
        guarded(bracketed && piece !== "\n" ? "-dp" : "-dr"),
      ]);
    // In copy mode a paste loses its brackets.
    await tmux.run(["copy-mode", "-q", "-t", paneId], ...also, ...pastes);
  }
}

/** Each piece goes as one paste, bracketed if the program asked for that. A lone newline goes as the key Ctrl-J. */
export function paste(tmux: Tmux, paneId: string, pieces: string[]): Promise<void> {
  return write(tmux, paneId, pieces, true);
}

/** Keys go through a buffer too, because `send-keys` also reaches the neighbours of a synchronised pane. */
export function press(tmux: Tmux, paneId: string, key: keyof typeof KEYS): Promise<void> {
  return write(tmux, paneId, [KEYS[key]], false);
}

const markOf = (send: string): string => `tmuster-unsent-${send}`;

/** Leaves a mark in tmux, in the same step, which outlives this process. `enterMarked` takes it away. */
export function pasteMarked(tmux: Tmux, paneId: string, text: string, send: string): Promise<void> {
  return write(tmux, paneId, [text], true, ["set-buffer", "-b", markOf(send), "unsent"]);
}

export function enterMarked(tmux: Tmux, paneId: string, send: string): Promise<void> {
  return write(tmux, paneId, [KEYS.enter], false, ["delete-buffer", "-b", markOf(send)]);
}

/** Takes the mark away, and says whether it was there: the text was pasted, and no Enter followed. */
export function takeMark(tmux: Tmux, send: string): Promise<boolean> {
  return tmux.run(["delete-buffer", "-b", markOf(send)]).then(
    () => true,
    () => false,
  );
}
