/** The two ends of `--detach`. The environment holds tokens, so it crosses a private socket and never tmux. */
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { loadSystemSession } from "../../../node/index.ts";
import { messageOf } from "../../../shared/api/error.ts";
import type { Role } from "../../../shared/server/contact.ts";
import type { Settings } from "../settings.ts";
import { awaitRun, currentRun, inUse } from "./claim.ts";
import { outputPath } from "./output.ts";
import { GRACE_MS, type Job, ownCommand, START_MS, supervise } from "./supervisor.ts";

const LISTENING = "listening";

/** Resolves with the system session's name, once the hub or node listens. */
export async function detach(settings: Settings, role: Role, args: string[]): Promise<string> {
  const { stateFolder, tmuxSocket } = settings;
  if (currentRun(stateFolder)) throw inUse(stateFolder);
  // Not TMPDIR, since a socket's path may not pass 104 bytes.
  const folder = mkdtempSync("/tmp/tmuster-start-");
  const path = join(folder, "socket");
  const server = createServer().listen(path);
  const signal = AbortSignal.timeout(START_MS);
  const connected = once(server, "connection", { signal }).catch(() => []);
  const tidy = (): void => rmSync(folder, { recursive: true, force: true });
  const interrupted = (): void => {
    tidy();
    process.exit(130);
  };
  process.once("SIGINT", interrupted);
  try {
    const { openSystemSession } = await loadSystemSession();
    const session = await openSystemSession(settings.env, tmuxSocket, role, [...ownCommand(), "supervise", path]);
    const [socket] = (await connected) as Socket[];
    if (!socket) throw new Error(`Nothing started in the tmux session ${session}. Try it without --detach.`);
    // The child starts in another folder, where a relative path would mean something else.
    const env = { ...settings.env, TMUSTER_STATE_DIR: stateFolder, TMUSTER_TMUX_SOCKET: tmuxSocket };
    signal.addEventListener("abort", () => socket.destroy());
    socket.end(JSON.stringify({ role, args, env } satisfies Job));
    const outcome = await text(socket).catch(() => "");
    if (outcome === LISTENING) return session;
    if (outcome) await awaitRun(stateFolder, GRACE_MS, (run) => !run || run.serving);
    throw new Error(outcome || `The ${role} has not come to listen. See ${outputPath(stateFolder, role)}.`);
  } finally {
    process.off("SIGINT", interrupted);
    server.close();
    tidy();
  }
}

export async function superviseDetached(path: string): Promise<void> {
  // The caller may have left.
  const socket = connect({ path, allowHalfOpen: true }).on("error", () => undefined);
  const job = JSON.parse(await text(socket.iterator({ destroyOnReturn: false }))) as Job;
  const tell = (outcome: string): void => void (socket.writable && socket.end(outcome));
  await supervise(job, "detached", () => tell(LISTENING)).catch((error: unknown) => tell(messageOf(error)));
}
