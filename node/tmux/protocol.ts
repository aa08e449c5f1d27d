/** tmux's control mode as text: commands going in, replies and notifications coming out. */

export type Command = readonly string[];

/** Octal escapes leave nothing for tmux's parser to expand or split: no `$`, `~`, `;`, quote or newline. */
function quote(argument: string): string {
  const escape = (char: string): string => `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${argument.replace(/[\0-\x1f\x7f"$\\~]/g, escape)}"`;
}

/** One line of commands. tmux runs them with nothing in between, and stops at the first that fails. */
export function commandLine(commands: readonly Command[]): string {
  return commands.map((command) => command.map(quote).join(" ")).join(" ; ");
}

/** For the arguments that tmux expands as formats, such as a folder or a session's name. */
export function literal(text: string): string {
  // tmux leaves `#[` and `##[` alone, as styles, so those must not be doubled.
  return text.replace(/#+(?![#[])/g, (hashes) => hashes + hashes);
}

export type Message =
  { type: "reply"; ok: boolean; lines: string[]; ours: boolean } | { type: "notification"; name: string };

/** Turns control mode's output, in chunks of any size, into messages. */
export class ControlParser {
  #partial = "";
  #block: { guard: string; lines: string[] } | undefined;

  push(chunk: string): Message[] {
    const lines = (this.#partial + chunk).split("\n");
    this.#partial = lines.pop() ?? "";
    return lines.flatMap((line) => this.#line(line) ?? []);
  }

  #line(line: string): Message | undefined {
    const block = this.#block;
    if (!block) {
      if (!line.startsWith("%begin ")) return { type: "notification", name: line.split(" ", 1)[0] ?? "" };
      this.#block = { guard: line.slice("%begin ".length), lines: [] };
      return undefined;
    }
    // A pane can print "%end" too, so only the line with this block's time and number closes it.
    const ok = line === `%end ${block.guard}`;
    if (!ok && line !== `%error ${block.guard}`) {
      block.lines.push(line);
      return undefined;
    }
    this.#block = undefined;
    // The last field is 0 for commands that we did not send, such as the user's hooks.
    return { type: "reply", ok, lines: block.lines, ours: block.guard.endsWith(" 1") };
  }
}
