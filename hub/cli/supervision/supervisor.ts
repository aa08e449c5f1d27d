/** Runs a hub or node as a child, and starts it again when it ends. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { realpathSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../../shared/api/error.ts";
import type { Role } from "../../../shared/server/contact.ts";
import type { Environment } from "../../../shared/server/programs.ts";
import { storedToken } from "../../../shared/server/secrets.ts";
import { readSettings } from "../settings.ts";
import { claim, type Exit, exitWords, type Run } from "./claim.ts";
import { outputPath, recorder } from "./output.ts";

const PAUSE_MS = { first: 250, last: 30_000 };
/** A run of this length earns a quick restart. */
const STEADY_MS = 60_000;
/** From SIGTERM to SIGKILL. */
export const GRACE_MS = 5000;
/** For a loaded machine. A start takes under a second. */
export const START_MS = 60_000;
export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** A child ends by itself when we die. This waits for its stdin to close, and ends one that is too stuck to notice. */
const REAPER = `read _; kill -CONT "$1"
for _ in 1 2 3 4 5; do sleep 1; kill -0 "$1" || exit; done; kill -KILL "$1"`;

export interface Job {
  role: Role;
  args: string[];
  env: Environment;
}

/** This same tmuster, for a start with no PATH to go by. */
export const ownCommand = (): [string, string] => [process.execPath, realpathSync(process.argv[1] ?? "")];

/**
 * Resolves once it has been told to stop and its child is gone. A detached one rejects if its first child does not come
 * to listen. A service keeps trying, since its address may not be up yet at boot.
 */
export async function supervise(
  { role, args, env }: Job,
  mode: "detached" | "service",
  onListening?: () => void,
): Promise<void> {
  const { stateFolder, token, nodeToken } = readSettings(env, "");
  const publish = claim(stateFolder, role, mode);
  const record = recorder(stateFolder, role, [token ?? storedToken(stateFolder), nodeToken ?? ""]);
  const stopping = new AbortController();
  let child: ChildProcess | undefined;
  let port: string | undefined;
  // The pane may be gone while the child's end is still to be recorded.
  process.stdout.removeAllListeners("error").on("error", () => undefined);
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      if (!stopping.signal.aborted) record(`Stopping on ${signal}.`);
      stopping.abort();
      child?.kill();
      child?.kill("SIGCONT");
      setTimeout(() => child?.kill("SIGKILL"), GRACE_MS).unref();
    });
  }

  const runOnce = async (): Promise<Exit> => {
    const startedAt = Date.now();
    const [program, script] = ownCommand();
    // With --port 0, a restart must still come back at the same address.
    const argv = [script, role, ...args, ...(port ? [`--port=${port}`] : []), "--supervised"];
    const started = (child = spawn(program, argv, { env, cwd: "/", stdio: ["ignore", "pipe", "pipe", "ipc"] }));
    const reaper = spawn("/bin/sh", ["-c", REAPER, "tmuster-reaper", `${started.pid}`], {
      env: { PATH: env.PATH, HOME: env.HOME },
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    }).on("error", (error) => record(messageOf(error)));
    let cause: string | undefined;
    for (const stream of [started.stdout, started.stderr]) {
      if (!stream) continue;
      createInterface(stream).on("line", (line) => {
        cause = /^tmuster: (.*)/.exec(line)?.[1] ?? cause;
        record(line);
      });
    }
    started.once("message", ({ url }: { url: string }) => {
      port = new URL(url).port || "80";
      note({ serving: { url, pid: started.pid ?? 0, since: startedAt } });
      record(`The ${role} is running at ${url}, with pid ${started.pid}.`);
      onListening?.();
    });
    const [code, signal] = (await once(started, "close").catch((error: unknown) => {
      cause = messageOf(error);
      return [1, null];
    })) as [number | null, string | null];
    reaper.kill("SIGKILL");
    const at = Date.now();
    return { at, upMs: at - startedAt, code: code ?? undefined, signal: signal ?? undefined, cause };
  };
  const note = (changes: Partial<Run>): void => {
    try {
      publish(changes);
    } catch (error) {
      record(`Cannot update the status: ${messageOf(error)}`);
    }
  };

  for (let pause = PAUSE_MS.first, restarts = 0; !stopping.signal.aborted; restarts++) {
    note({ restarts });
    const exit = await runOnce();
    note({ serving: undefined, lastExit: exit });
    const ended = `The ${role} ended with ${exitWords(exit)}.`;
    record(ended);
    if (!port && mode === "detached") throw new Error(exit.cause ?? `${ended} See ${outputPath(stateFolder, role)}.`);
    if (stopping.signal.aborted) return;
    if (exit.upMs >= STEADY_MS) pause = PAUSE_MS.first;
    record(`Starting it again in ${pause / 1000} s.`);
    await sleep(pause, undefined, { signal: stopping.signal }).catch(() => undefined);
    pause = Math.min(2 * pause, PAUSE_MS.last);
  }
}
