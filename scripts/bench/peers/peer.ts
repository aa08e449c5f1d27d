/** What the measures need from a server, tmuster or another. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { WebSocket } from "ws";
import type { Environment } from "../../../shared/server/programs.ts";
import { until, type World } from "../../../test/harness/world.ts";
import type { Endpoint } from "../client/connection.ts";
import type { Upstream } from "../client/slow-link.ts";
import { family, listeners } from "../proc.ts";
import type { Scope } from "../scope.ts";

export interface TerminalDialect {
  input(text: string): void;
  /** The terminal output in a message, if it holds any. */
  output(data: Buffer, binary: boolean): Buffer | undefined;
  /** xterm has parsed that much output. */
  consumed?(bytes: number): void;
}

/** A server that shows the bench's shell in a terminal. */
export interface Terminals {
  terminal: Endpoint;
  /** Where the slow link is to connect. */
  upstream(): Promise<Upstream>;
  speak(socket: WebSocket): TerminalDialect;
}

/** A server that pushes a list of tmux sessions. */
export interface Lists {
  events: Endpoint;
  /** Applies one of its frames to the sessions' names, which are kept by id. */
  apply(frame: unknown, sessions: Map<string, string>): void;
}

export interface Peer<Serves> {
  name: string;
  version(env: Environment): Promise<string>;
  /** tmux is running on that machine. */
  start(scope: Scope, world: World): Promise<Serves & { pid: number }>;
}

export type Running<Serves> = Serves & {
  name: string;
  world: World;
  /** The server, its descendants and the tmux server, but not what runs in the panes. */
  processes(): number[];
};

/** Starts a server on a scratch machine of its own, once `prepare` has opened the tmux sessions there. */
export async function serve<Serves>(
  scope: Scope,
  peer: Peer<Serves>,
  prepare: (world: World) => Promise<unknown>,
): Promise<Running<Serves>> {
  const world = await scope.machine();
  await prepare(world);
  const tmux = Number(await world.tmux("display-message", "-p", "#{pid}"));
  const server = await peer.start(scope, world);
  return { ...server, name: peer.name, world, processes: () => [tmux, ...family(server.pid)] };
}

/** Runs a peer's program until the scope ends, and gives its pid. */
export async function launch(
  scope: Scope,
  world: World,
  program: string,
  args: string[],
  env: Environment = {},
): Promise<number> {
  const child = spawn(program, args, { env: { ...world.env, ...env }, cwd: world.home, stdio: "ignore" });
  await once(child, "spawn");
  scope.defer(() => child.kill("SIGKILL") && once(child, "exit"));
  return child.pid as number;
}

/** Resolves once that very process listens, and fails if it does so beyond loopback. */
export async function portOf(pid: number): Promise<number> {
  const { port } = (await until(async () => (await listeners(pid))[0], "the peer to listen")) as { port: number };
  const exposed = (await listeners(pid)).filter(({ loopback }) => !loopback);
  assert.deepEqual(exposed, [], "The peer listens beyond loopback.");
  return port;
}
