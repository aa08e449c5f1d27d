/** The standing connection to the tmux server, kept up as servers come and go. */
import { EventEmitter } from "node:events";
import { mkdirSync } from "node:fs";
import { connect } from "node:net";
import { dirname } from "node:path";
import { coalesce } from "../../shared/server/coalesce.ts";
import type { Log } from "../../shared/server/log.ts";
import { type Environment, run } from "../../shared/server/programs.ts";
import { serial } from "../../shared/server/serial.ts";
import { ControlClient, tmuxGone } from "./control.ts";
import { asArguments, isPlumbing, openControlSession, plumbingName, randomTag, startReaper } from "./plumbing.ts";
import { runApart, type TmuxProgram } from "./program.ts";
import type { Command } from "./protocol.ts";
import { returnStrays } from "./strays.ts";

/** How often to knock while no server runs. A knock is one failed connect, with no process started. */
const KNOCK_MS = 250;
/** After a server answered but refused us, as one of another version does. */
const REFUSED_MS = 5000;
/** Our hidden session would keep a server alive that the user has left, so we leave it too after this long. */
const LINGER_MS = 3000;

/** tmux evaluates this once a second and tells us when it differs. It names nothing that costs a system call. */
const WATCHED = "#{S:#{W:#{window_activity}#{window_name}#{window_visible_layout}#{P:#{pane_dead}#{pane_title}}}}";

/** Emits `change` when panes may differ, which includes the server starting and ending. */
export class Tmux extends EventEmitter<{ change: [] }> {
  /** No server was there at the last knock, so every pane has ended. */
  absent = false;
  /** The tag in the names of this connection's hidden sessions. */
  owner = "";
  /** For commands that must not share one pass of tmux's event loop. */
  readonly inTurn = serial();
  /** The process ids of the clients that show our terminals. */
  readonly viewerPids = new Set<number>();
  readonly #returnStrays = coalesce(() => returnStrays((...commands) => this.run(...commands), this.viewerPids));
  #client: ControlClient | undefined;
  #connecting: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(
    readonly program: TmuxProgram,
    /** For clients, and so for a server that we start. */
    readonly env: Environment,
    private readonly log: Log,
  ) {
    super();
  }

  get connected(): boolean {
    return this.#client !== undefined;
  }

  /** Without `-u`, a client with no LANG prints `_` for every character outside ASCII. */
  get clientArguments(): string[] {
    return ["-u", "-S", this.program.socket];
  }

  /** Joins the server if one runs, and whichever runs later. Never starts one. */
  async join(): Promise<void> {
    if (this.#client) return;
    let delay = KNOCK_MS;
    const absent = !(await this.#answers());
    if (absent && !this.absent) queueMicrotask(() => this.emit("change"));
    this.absent = absent;
    if (!absent) {
      await this.#connect(["-N"]).catch((err: unknown) => {
        this.log.error({ err }, "cannot join tmux");
        delay = REFUSED_MS;
      });
    }
    if (!this.#client) this.#after(delay, () => this.join());
  }

  /** Starts the server if none runs. */
  async start(): Promise<void> {
    await this.#connecting?.catch(() => undefined);
    mkdirSync(dirname(this.program.socket), { recursive: true, mode: 0o700 });
    await this.#connect([]);
    clearTimeout(this.#timer);
  }

  run(...commands: Command[]): Promise<string[]> {
    return this.#client?.run(commands) ?? Promise.reject(tmuxGone());
  }

  /** Called when only our own sessions are left. */
  leaveIfUnused(): void {
    this.#after(LINGER_MS, async () => {
      const [exitsWhenEmpty, ...names] = await this.run(
        ["show-options", "-sv", "exit-empty"],
        ["list-sessions", "-F", "#{session_name}"],
      );
      if (exitsWhenEmpty === "on" && names.every(isPlumbing)) this.#client?.close();
    });
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
    this.#client?.close();
  }

  #after(delay: number, job: () => Promise<void>): void {
    clearTimeout(this.#timer);
    if (this.#stopped) return;
    this.#timer = setTimeout(() => void job().catch((err: unknown) => this.log.error({ err }, "tmux failed")), delay);
  }

  #answers(): Promise<boolean> {
    return new Promise((resolve) => {
      const socket = connect(this.program.socket, () => {
        socket.destroy();
        resolve(true);
      }).on("error", () => resolve(false));
    });
  }

  async #connect(flags: string[]): Promise<void> {
    if (this.#client) return;
    await (this.#connecting ??= this.#open(flags).finally(() => (this.#connecting = undefined)));
  }

  async #open(flags: string[]): Promise<void> {
    this.owner = randomTag();
    const session = plumbingName("control", this.owner);
    const opening = [...this.clientArguments, ...flags, ...asArguments(openControlSession(session))];
    // It may start the server.
    await (flags.includes("-N") ? run : runApart)(this.program.path, opening, this.env).catch(
      (error: { stderr?: string }) => {
        throw tmuxGone(error.stderr?.trim());
      },
    );
    let attached = (): void => undefined;
    const attach = ["-N", "-C", "attach-session", "-E", "-f", "no-output,ignore-size", "-t", `=${session}`];
    const client = new ControlClient(this.program.path, [...this.clientArguments, ...attach], this.env, (name) => {
      if (name === "%session-changed") attached();
      // A client can leave again before we have moved it.
      if (name === "%client-session-changed") this.#returnStrays().catch(() => undefined);
      if (this.#client === client) this.emit("change");
    });
    if (client.pid) void client.closed.then(startReaper(this.program, this.env, this.owner, client.pid));
    // A command sent sooner can run before the one in the arguments, while the client has no session.
    await Promise.race([new Promise<void>((resolve) => (attached = resolve)), client.closed]);
    await client.run([["refresh-client", "-B", `tmuster::${WATCHED}`]]).catch((error: unknown) => {
      client.close();
      throw error;
    });
    // Left by a node that was killed together with its reaper. Another node may remove one before we do.
    const unattached = await client.run([["list-sessions", "-F", "#{?session_attached,,#{session_name}}"]]);
    for (const name of unattached.filter(isPlumbing))
      await client.run([["kill-session", "-t", `=${name}`]]).catch(() => undefined);
    if (this.#stopped) return client.close();
    this.#client = client;
    this.absent = false;
    void client.closed.then(() => {
      this.#client = undefined;
      if (this.#stopped) return;
      this.emit("change");
      this.#after(KNOCK_MS, () => this.join());
    });
    this.emit("change");
  }
}
