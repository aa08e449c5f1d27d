/** Finds and runs other programs, always with argv and a time limit. */
import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";

export type Environment = Readonly<Record<string, string | undefined>>;

const TIME_LIMIT_MS = 10_000;
const OUTPUT_BYTES = 16 * 1024 * 1024;

/** Resolves with the program's output; rejects if it fails. */
export async function run(program: string, args: string[], env: Environment): Promise<string> {
  const running = promisify(execFile)(program, args, {
    env,
    cwd: "/",
    timeout: TIME_LIMIT_MS,
    killSignal: "SIGKILL",
    maxBuffer: OUTPUT_BYTES,
  });
  running.child.stdin?.end();
  return (await running).stdout;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findProgram(name: string, path = ""): string | undefined {
  return path
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find(isProgram);
}
