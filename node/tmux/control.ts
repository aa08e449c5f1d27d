/** One control-mode client: a tmux process that takes commands on its stdin. */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { ApiError } from "../../shared/api/error.ts";
import type { Environment } from "../../shared/server/programs.ts";
import { type Command, commandLine, ControlParser } from "./protocol.ts";

/** A tmux that says nothing for this long is frozen. Dropping the client fails the callers instead of hanging them. */
const SILENCE_MS = 20_000;

/** tmux ran the command and refused it; most often its pane has just gone. */
export class TmuxError extends ApiError {
  constructor(message: string) {
    super(409, "tmux_refused", `tmux says: ${message}`);
  }
}

export function tmuxGone(cause = ""): ApiError {
  return new ApiError(503, "tmux_unavailable", `tmux is not answering${cause && `: ${cause}`}.`);
}

interface Request {
  lines: string[];
  error?: string;
  resolve(lines: string[]): void;
  reject(error: Error): void;
}

export class ControlClient {
  readonly closed: Promise<void>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #requests: Request[] = [];
  /** A line of commands gives no fixed number of replies, so each is followed by one that prints this. */
  readonly #endMark = randomUUID();
  #complaint = "";
  #open = true;
  #silence: NodeJS.Timeout | undefined;

  constructor(program: string, args: string[], env: Environment, onNotification: (name: string) => void) {
    this.#child = spawn(program, args, { env, cwd: "/", detached: true });
    this.#silence = setTimeout(() => this.close(), SILENCE_MS);
    const parser = new ControlParser();
    this.#child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      this.#silence?.refresh();
      for (const message of parser.push(chunk)) {
        if (message.type === "notification") onNotification(message.name);
        else if (message.ours) this.#reply(message.ok, message.lines);
        else if (!message.ok) this.#complaint = message.lines.join(" ");
      }
    });
    this.#child.stderr.setEncoding("utf8").on("data", (text: string) => (this.#complaint = text.trim()));
    // A write to a client that has just ended fails here, and its request is failed below.
    this.#child.stdin.on("error", () => undefined);
    this.#child.on("error", (error) => (this.#complaint = error.message));
    this.closed = new Promise((resolve) => {
      this.#child.on("close", () => {
        this.close();
        resolve();
      });
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** Resolves with the lines that the commands printed. */
  run(commands: readonly Command[]): Promise<string[]> {
    if (!this.#open) return Promise.reject(tmuxGone(this.#complaint));
    this.#silence ??= setTimeout(() => this.close(), SILENCE_MS);
    this.#child.stdin.write(`${commandLine(commands)}\ndisplay-message -p ${this.#endMark}\n`);
    return new Promise((resolve, reject) => this.#requests.push({ lines: [], resolve, reject }));
  }

  close(): void {
    this.#open = false;
    clearTimeout(this.#silence);
    // The server holds the other ends of these pipes, so the child's exit alone does not close them.
    this.#child.stdin.destroy();
    this.#child.stdout.destroy();
    this.#child.kill();
    for (const request of this.#requests.splice(0)) request.reject(tmuxGone(this.#complaint));
  }

  #reply(ok: boolean, lines: string[]): void {
    const request = this.#requests[0];
    if (!request) return;
    if (!ok) request.error ??= lines.join(" ");
    else if (lines[0] !== this.#endMark) request.lines = lines.length ? request.lines.concat(lines) : request.lines;
    else {
      this.#requests.shift();
      if (this.#requests.length === 0) {
        clearTimeout(this.#silence);
        this.#silence = undefined;
      }
      if (request.error === undefined) request.resolve(request.lines);
      else request.reject(new TmuxError(request.error));
    }
  }
}
