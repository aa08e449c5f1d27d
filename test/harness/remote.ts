/** A scratch machine with `tmuster node` on it. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { Machine, ROOT } from "./machine.ts";

export const EXECUTABLE = join(ROOT, "dist/tmuster.js");

// Each server has a listener, and the benchmark starts more than twenty.
process.setMaxListeners(50);

/** Starts `tmuster hub` or `tmuster node`, and gives the line that it prints. It ends when this process does. */
export async function startServer(args: string[], env: Machine["env"], through: string[] = []) {
  const [program = "", ...argv] = [...through, process.execPath, EXECUTABLE, ...args, "--json"];
  const child = spawn(program, argv, { env, stdio: ["ignore", "pipe", "inherit"] });
  const end = () => child.kill("SIGKILL");
  process.once("exit", end);
  child.once("exit", () => process.off("exit", end));
  for await (const line of createInterface(child.stdout)) return { process: child, ...JSON.parse(line) };
  throw new Error(`tmuster ${args.join(" ")} did not start.`);
}

/** Also one that is frozen. */
export async function stopServer(child: ChildProcess | undefined, signal: NodeJS.Signals): Promise<void> {
  if (!child?.kill(signal)) return;
  child.kill("SIGCONT");
  await once(child, "exit");
}

export async function runCli(machine: Machine, args: string[], { input = "", env = {} } = {}) {
  const child = spawn(process.execPath, [EXECUTABLE, ...args], { env: { ...machine.env, ...env }, cwd: machine.home });
  child.stdin.on("error", () => undefined).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { code: code as number, stdout, stderr };
}

export class Remote extends Machine {
  readonly token = `${crypto.randomUUID()}`;
  url = "";
  process: ChildProcess | undefined;

  /** Keeps the port of an earlier run. */
  async startNode(...args: string[]): Promise<this> {
    const port = this.url ? new URL(this.url).port : "0";
    const env = { ...this.env, TMUSTER_NODE_TOKEN: this.token };
    ({ process: this.process, url: this.url } = await startServer(["node", "--port", port, ...args], env));
    return this;
  }

  stopNode(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    const node = this.process;
    this.process = undefined;
    return stopServer(node, signal);
  }

  cli(args: string[]) {
    return runCli(this, args);
  }

  /** From the running node. */
  async code(...args: string[]): Promise<string> {
    return JSON.parse((await this.cli(["node", "--pair", "--json", ...args])).stdout).code;
  }

  override async stop(): Promise<void> {
    await this.stopNode();
    await super.stop();
  }
}
