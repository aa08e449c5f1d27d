/** What `tmuster doctor` checks on this machine. */
import { existsSync } from "node:fs";
import { messageOf } from "../shared/api/error.ts";
import { type Environment, run } from "../shared/server/programs.ts";
import { adapters } from "./agents/index.ts";
import { launchEnvironment, Programs } from "./launch/environment.ts";
import { findTmux } from "./tmux/program.ts";

export interface Check {
  name: string;
  /** `warn` is something that tmuster runs without. */
  state: "ok" | "warn" | "fail";
  detail: string;
}

export async function check(
  name: string,
  test: () => Promise<string>,
  otherwise: Check["state"] = "fail",
): Promise<Check> {
  try {
    return { name, state: "ok", detail: await test() };
  } catch (error) {
    return { name, state: otherwise, detail: messageOf(error).split("\n")[0] ?? "" };
  }
}

async function checkNativeModules(): Promise<string> {
  try {
    const [{ spawn }, { default: Sqlite }] = await Promise.all([import("node-pty"), import("better-sqlite3")]);
    new Sqlite(":memory:").close();
    await new Promise((resolve) => spawn("/bin/sh", ["-c", ":"], { env: {} }).onExit(resolve));
    return `terminals and SQLite work on Node ${process.versions.node}`;
  } catch (error) {
    throw new Error(`Run \`npm rebuild\` in tmuster's folder: ${messageOf(error)}`, { cause: error });
  }
}

export function checkMachine(environment: Environment, tmuxSocket: string | undefined): Promise<Check[]> {
  const env = launchEnvironment(environment);
  const programs = new Programs(env);
  const tmux = async (): Promise<string> => {
    const { version, socket } = await findTmux(environment, tmuxSocket);
    return `${version}, socket ${socket}${existsSync(socket) ? "" : " (no server yet)"}`;
  };
  const agents = adapters.map(({ label, program: name }) => {
    const test = async (): Promise<string> => {
      const found = await programs.find(name);
      if (!found)
        throw new Error(`No ${name} is on the PATH or your login shell's. Install it to start such sessions.`);
      return `${(await run(found.program, ["--version"], { ...env, PATH: found.path })).trim()} at ${found.program}`;
    };
    return check(label, test, "warn");
  });
  return Promise.all([check("tmux", tmux), check("Native modules", checkNativeModules), ...agents]);
}
