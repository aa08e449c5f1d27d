/** A terminal in line mode cuts a long line without a word. Shells and agents read raw; `cat` and `read` do not. */
import { ApiError } from "../../shared/api/error.ts";
import { type Environment, run } from "../../shared/server/programs.ts";

const LINUX = process.platform === "linux";
const LINE_BYTES = LINUX ? 4095 : 1023;

export async function refuseLongLine(tty: string, text: string, env: Environment): Promise<void> {
  if (text.split("\n").every((line) => Buffer.byteLength(line) <= LINE_BYTES)) return;
  if (!/(^|\s)icanon\b/.test(await run("stty", [LINUX ? "-F" : "-f", tty, "-a"], env).catch(() => ""))) return;
  throw new ApiError(
    409,
    "line_too_long",
    `The program in this pane reads by lines, and would lose all past ${LINE_BYTES} bytes of one.`,
  );
}
