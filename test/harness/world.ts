/** A scratch machine with panes, and a hub that reaches it: the built executable, driven through its real client. */
import type { ChildProcess } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient, type Transport } from "../../shared/api/client.ts";
import { hubOperations } from "../../shared/api/hub.ts";
import { nodeOperations } from "../../shared/api/node.ts";
import { underNode } from "../../shared/api/operation.ts";
import type { Entry } from "../../shared/model/entry.ts";
import type { NodeInfo } from "../../shared/model/node.ts";
import type { Session } from "../../shared/model/session.ts";
import { Machine, type MachineOptions } from "./machine.ts";
import { runCli, startServer, stopServer } from "./remote.ts";

export { EXECUTABLE } from "./remote.ts";

/** For `describe.each`: the field faults are tested in both. */
export const ENVIRONMENTS = [
  { setting: "a plain tmux", hostile: false },
  { setting: "a hostile tmux.conf and no LANG", hostile: true },
];

/** Resolves with the first truthy result. A probe that throws counts as not yet. */
export async function until<T>(
  probe: () => T | Promise<T>,
  what: string | (() => unknown) = `${probe}`,
  limit = Number(process.env.TMUSTER_TEST_PATIENCE ?? 30_000),
) {
  let failure = "";
  for (const deadline = Date.now() + limit; Date.now() < deadline; await sleep(25)) {
    try {
      const result = await probe();
      if (result) return result;
    } catch (error) {
      failure = `\n${error}`;
    }
  }
  throw new Error(`Timed out waiting for ${typeof what === "string" ? what : await what()}${failure}`);
}

export interface WorldOptions extends MachineOptions {
  /** This machine runs `tmuster node`, and the hub runs on a second. False for a test of the hub's own node. */
  remote?: boolean;
}

export const ALL_REMOTE = !!process.env.TMUSTER_TEST_REMOTE;

/** The options of a suite's world: its hostile pass is also its remote one. */
export const passOf = (options: WorldOptions = {}): WorldOptions => ({
  remote: options.hostile || ALL_REMOTE,
  ...options,
});

/** The commands that act on the hub's own machine unless they are given `--node`. */
const ON_ONE_NODE = ["new", "answers"];

const portOf = (url: string | undefined): string => (url ? new URL(url).port : "0");

export class World extends Machine {
  readonly #hubMachine: Machine;
  #node: { process?: ChildProcess; url?: string } = {};
  /** What the hub calls the machine that has the panes. */
  readonly nodeName: string;
  readonly api: ReturnType<World["node"]>;
  readonly token = `${crypto.randomUUID()}`;
  url = "";
  /** The link that the hub printed when it started. */
  loginUrl = "";
  process: ChildProcess | undefined;

  readonly #transport: Transport = async (method, path, body) => {
    const reply = await this.fetch(path, { method, body });
    return { status: reply.status, body: await reply.text() };
  };
  readonly hub = createClient<typeof hubOperations>(hubOperations, this.#transport);

  constructor({ remote = ALL_REMOTE, ...options }: WorldOptions = {}) {
    super(options);
    this.#hubMachine = remote ? new Machine({ env: options.env }) : this;
    this.nodeName = remote ? "far" : "local";
    this.api = this.node(this.nodeName);
  }

  get remote(): boolean {
    return this.#hubMachine !== this;
  }

  /** The process that holds the panes. */
  get nodeProcess(): ChildProcess | undefined {
    return this.remote ? this.#node.process : this.process;
  }

  /** The state folder in `env` is always the hub's, so that the CLI finds it. */
  override async start(): Promise<this> {
    await super.start();
    if (this.remote) this.env.TMUSTER_STATE_DIR = (await this.#hubMachine.start()).env.TMUSTER_STATE_DIR ?? "";
    return this;
  }

  /** A bare path to a session, turned to the machine that has the panes. */
  route(path: string): string {
    return this.remote && /^\/(api|ws)\/sessions\//.test(path) ? underNode(path, this.nodeName) : path;
  }

  node(name: string) {
    return createClient<typeof nodeOperations>(nodeOperations, this.#transport, name);
  }

  /** Waits until the hub lists that node in the wanted state. */
  nodeIs(name: string, wanted: (node: NodeInfo) => unknown = () => true): Promise<NodeInfo> {
    const nodes = async () => (await this.hub.listNodes()).nodes;
    return until(
      async () => (await nodes()).find((node) => node.name === name && wanted(node)),
      async () => `${name} to be ${wanted} in ${JSON.stringify(await nodes())}`,
    );
  }

  /** With the auth token. */
  fetch(path: string, init: RequestInit = {}): Promise<Response> {
    return fetch(this.url + this.route(path), {
      ...init,
      headers: { authorization: `Bearer ${this.token}`, connection: "close", ...init.headers },
    });
  }

  /** Keeps the port of an earlier run, so that an open page can reconnect. Starts a remote world's node too. */
  async startHub(...args: string[]): Promise<this> {
    const hubEnv = { ...this.#hubMachine.env, TMUSTER_AUTH_TOKEN: this.token };
    const hub = () => startServer(["hub", "--port", portOf(this.url), ...args], hubEnv);
    if (!this.remote) return Object.assign(this, await hub());

    const { url: known } = this.#node;
    const nodeEnv = { ...this.env, TMUSTER_STATE_DIR: join(this.root, "state") };
    const node = await startServer(["node", "--port", portOf(known), ...(known ? [] : ["--pair"])], nodeEnv);
    this.#node = node;
    Object.assign(this, await hub());
    if (!known) await this.hub.addNode({ name: this.nodeName, code: node.code });
    await this.nodeIs(this.nodeName, ({ state }) => state === "connected");
    return this;
  }

  /** Ends a remote world's node too, so that in either world nothing watches the panes. */
  async stopHub(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    const servers = [this.process, this.#node.process];
    this.process = this.#node.process = undefined;
    for (const server of servers) await stopServer(server, signal);
  }

  override async stop(): Promise<void> {
    await this.stopHub();
    await Promise.all([super.stop(), this.remote && this.#hubMachine.stop()]);
  }

  /** Runs `tmuster` on this machine. It finds the hub through the state folder. */
  cli(args: string[], options?: Parameters<typeof runCli>[2]) {
    const aimed = this.remote && ON_ONE_NODE.includes(args[0] ?? "") && !args.includes("--node");
    return runCli(this, aimed ? args.toSpliced(1, 0, "--node", this.nodeName) : args, options);
  }

  /** Waits until the hub, unprompted, lists the session with that name, id or pane id in the wanted state. */
  session(target: string, wanted: (session: Session) => unknown = () => true): Promise<Session> {
    const find = async () =>
      (await this.hub.listFleet()).sessions.find(({ name, id, tmux }) => [name, id, tmux.pane].includes(target));
    const explain = async () => {
      const session = await find();
      return `${target} to be ${wanted}\n${JSON.stringify(session)}\n${session && (await this.screen(session.tmux.pane))}`;
    };
    return until(async () => {
      const session = await find();
      return session && wanted(session) ? session : undefined;
    }, explain);
  }

  /** Waits for an entry of the session's chat. */
  entry(s: string, wanted: (entry: Entry) => unknown): Promise<Entry> {
    const explain = async () =>
      `an entry ${wanted} in ${JSON.stringify(await this.api.chat({ s }))}\n${(await this.api.output({ s })).output}`;
    return until(async () => (await this.api.chat({ s })).entries.find(wanted), explain);
  }

  /** Launches an agent in a trusted folder of its own name, and waits until it knows its conversation. */
  async launch(
    name: string,
    preset: Exclude<Session["agent"], "shell">,
    more: Partial<Parameters<World["api"]["launch"]>[0]> = {},
  ): Promise<Session> {
    const { id } = await this.api.launch({ name, preset, cwd: more.cwd ?? this.project(name), ...more });
    return this.session(id, (session) => session.conversation || preset === "opencode");
  }

  /** Sends a message, and waits until its turn is over. */
  async talk(s: string, message: string): Promise<Session> {
    const { id, mark } = await this.api.getSession({ s });
    await this.api.send({ s: id, text: message });
    return this.session(id, (session) => session.mark && session.mark !== mark && session.sends.length === 0);
  }
}

export async function startWorld(options?: WorldOptions): Promise<World> {
  return (await new World(options).start()).startHub();
}
