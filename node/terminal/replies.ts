/** Keeps a terminal's answers to tmux's questions out of the pane, where they would show as `0;276;0c`. */

/** Device attributes, primary and secondary, and the terminal's version. */
const REPLY = /\x1b(?:\[([?>])[\d;]*c|P>\|[^\x1b]*\x1b\\)/g;
/** tmux asks once, on attaching, and newer versions stop listening after five seconds. */
const LISTENS_MS = 4000;

/** Lets the first answer of each kind through, while tmux still waits for it. */
export function replyFilter(now: () => number = Date.now): (input: Buffer) => Buffer {
  const deadline = now() + LISTENS_MS;
  const answered = new Set<string | undefined>();
  return (input) => {
    if (!input.includes(0x1b)) return input;
    const kept = input.toString("latin1").replace(REPLY, (reply, kind: string | undefined) => {
      const awaited = !answered.has(kind) && now() < deadline;
      answered.add(kind);
      return awaited ? reply : "";
    });
    return Buffer.from(kept, "latin1");
  };
}
