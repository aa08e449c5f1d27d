/** Keeps up with one pane: its agent, screen, conversation and transcript. */
import { EventEmitter } from "node:events";
import type { Agent } from "../../shared/model/session.ts";
import { coalesce } from "../../shared/server/coalesce.ts";
import type { Log } from "../../shared/server/log.ts";
import type { Environment } from "../../shared/server/programs.ts";
import type { Adapter, Binding, Screen } from "../agents/adapter.ts";
import { adapterOf, findAgent } from "../agents/index.ts";
import type { Process, Processes } from "../processes/process.ts";
import { type Pane, viewPane } from "../tmux/panes.ts";
import type { Tmux } from "../tmux/tmux.ts";
import { Tail } from "../transcripts/tail.ts";
import { Transcript } from "../transcripts/transcript.ts";
import { NO_TURN } from "../transcripts/turn.ts";
import { ApiError } from "../../shared/api/error.ts";
import { branchOf } from "./branch.ts";
import { FileWatch } from "./file-watch.ts";
import type { Records, SessionRecord } from "./records.ts";
import { SIGNAL_LAG_MS, type Standing, statusOf } from "./status.ts";

/**
 * After each sign of change we look again at these times. A screen is drawn a moment after its signal, and tmux
 * reports output only once per second of the clock, so the last look covers the rest of that second.
 */
const SECOND_LOOKS_MS = [120, SIGNAL_LAG_MS + 400];
/** A launched CLI that is still not among the pane's processes after this long is not coming. */
const START_MS = 15_000;
const UNKNOWN: Screen = { kind: "unknown" };

export interface Surroundings {
  tmux: Tmux;
  processes: Processes;
  records: Records;
  env: Environment;
  log: Log;
}

/** What a look found. It is replaced whole, so that no reader sees half of one. */
interface Sight {
  process?: Process;
  screen: Screen;
  /** The height of an agent's pane. */
  rows?: number;
  binding: Binding;
  tail?: Tail;
  branch?: string;
}

/** Emits `looked` after each look, `written` as soon as the transcript changes, and `moved` when `pane` is replaced. */
export class PaneWatch extends EventEmitter<{ looked: []; written: []; moved: []; closed: [] }> {
  sight: Sight = { screen: UNKNOWN, binding: {} };
  closed = false;
  readonly look = coalesce(() => this.#look());
  readonly #signalFile = new FileWatch(() => this.stir());
  readonly #transcriptFile = new FileWatch(() => {
    this.emit("written");
    this.stir();
  });
  #timers: NodeJS.Timeout[] = [];
  #environment: { pid: number; env: Environment } | undefined;
  #recalled = new Map<string, Tail>();

  constructor(
    readonly id: string,
    public pane: Pane,
    private readonly around: Surroundings,
  ) {
    super();
    this.setMaxListeners(0);
  }

  get record(): SessionRecord {
    return this.around.records.get(this.id);
  }

  get agent(): Agent {
    return this.record.agent ?? "shell";
  }

  get adapter(): Adapter | undefined {
    return adapterOf(this.agent);
  }

  get cwd(): string {
    return (this.record.exitedAt ? this.record.cwd : this.pane.cwd) || this.record.cwd || "";
  }

  get standing(): Standing {
    const { process, binding, screen, tail } = this.sight;
    const { exitedAt, seenAt = 0 } = this.record;
    const [startedAt, turn] = [process?.startedAt ?? Infinity, tail?.turn ?? NO_TURN];
    return statusOf({ exitedAt, seenAt, startedAt, signal: binding.signal, screen, turn, now: Date.now() });
  }

  remember(changes: SessionRecord): void {
    if (!this.closed) this.around.records.update(this.id, changes);
  }

  /** Something has happened in the pane. */
  stir(): void {
    const look = (): void => void this.look();
    look();
    this.#timers.forEach(clearTimeout);
    this.#timers = this.closed ? [] : SECOND_LOOKS_MS.map((delay) => setTimeout(look, delay));
  }

  close(): void {
    this.closed = true;
    this.#timers.forEach(clearTimeout);
    this.#signalFile.set(undefined);
    this.#transcriptFile.set(undefined);
    this.emit("closed");
    this.removeAllListeners();
  }

  async #look(): Promise<void> {
    if (this.closed) return;
    try {
      this.sight = await this.#see();
    } catch (err) {
      // No message may be sent on the strength of an older look.
      this.sight = { ...this.sight, screen: UNKNOWN };
      // An ApiError here means that the pane or tmux has gone, which the next list shows.
      if (!(err instanceof ApiError)) this.around.log.error({ err }, "cannot read a pane");
    }
    this.emit("looked");
  }

  async #see(): Promise<Sight> {
    const { tmux, processes } = this.around;
    const found = findAgent(this.pane.dead ? [] : await processes.inPane(this.pane.pid));
    const [process] = found?.processes ?? [];
    const branch = branchOf(this.cwd);
    if (!found || !process) {
      this.#noteAbsence();
      this.#signalFile.set(undefined);
      const { conversation } = this.record;
      return {
        screen: UNKNOWN,
        binding: { conversation },
        tail: await this.#follow(this.adapter, conversation?.path),
        branch,
      };
    }

    const { adapter } = found;
    if (this.#environment?.pid !== process.pid) {
      const env = await processes.environment(process.pid);
      this.#environment = { pid: process.pid, env: env.HOME ? env : this.around.env };
    }
    const view = await viewPane(tmux, this.pane.id);
    const recalled = new Map<string, Tail>();
    const binding = await adapter.bind({
      processes: found.processes,
      env: this.#environment.env,
      cwd: this.pane.cwd,
      view,
      previous: this.record.conversation,
      pick: this.record.pick,
      heldElsewhere: (id) => this.around.records.holders(id).some((holder) => holder !== this.id),
      openFiles: (pid) => processes.openFiles(pid),
      recall: async (path) => {
        const tail = this.#recalled.get(path) ?? new Tail(new Transcript(adapter, path));
        recalled.set(path, tail);
        await tail.read();
        return tail;
      },
    });
    this.#recalled = recalled;
    // A CLI on its way out removes its signs before its process ends. What it held is kept, to read and to resume.
    // One that is being resumed has put none up yet.
    const same = this.sight.process?.pid === process.pid || this.record.launchedAt !== undefined;
    const leaving = !binding.conversation && same && !binding.candidates;
    const conversation = leaving ? this.record.conversation : binding.conversation;
    this.remember({
      agent: adapter.id,
      conversation,
      cwd: this.pane.cwd || this.record.cwd,
      launchedAt: undefined,
      exitedAt: undefined,
    });
    if (!this.closed) this.#signalFile.set(binding.watch);
    const screen = process.foreground ? adapter.readScreen(view) : UNKNOWN;
    return {
      process,
      screen,
      rows: view.lines.length,
      binding,
      tail: await this.#follow(adapter, binding.conversation?.path),
      branch,
    };
  }

  #noteAbsence(): void {
    const { launchedAt = 0, exitedAt } = this.record;
    const starting = Date.now() - launchedAt < START_MS;
    const exited = this.pane.dead || (this.agent !== "shell" && !starting);
    this.remember({ exitedAt: exited ? (exitedAt ?? Date.now()) : undefined });
    if (starting && !exited && this.#timers.length) this.#timers.at(-1)?.refresh();
  }

  async #follow(adapter: Adapter | undefined, path: string | undefined): Promise<Tail | undefined> {
    if (!this.closed) this.#transcriptFile.set(path);
    if (!adapter || !path) return undefined;
    try {
      const { tail: known } = this.sight;
      const tail = known?.transcript.path === path ? known : new Tail(await Transcript.open(adapter, path));
      await tail.read();
      return tail;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
      throw error;
    }
  }
}
