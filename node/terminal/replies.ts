/** Keeps a terminal's answers to tmux's questions out of the pane, where a late or second one shows as `0;276;0c`. */

/** Device attributes, primary and secondary, and the terminal's version. tmux is told the features at attach instead. */
const REPLY = /\x1b(?:\[[?>][\d;]*c|P>\|[^\x1b]*\x1b\\)/g;

export function withoutReplies(input: Buffer): Buffer {
  return input.includes(0x1b) ? Buffer.from(input.toString("latin1").replace(REPLY, ""), "latin1") : input;
}
