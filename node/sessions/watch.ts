/** Keeps up with one pane: its agent, screen, conversation and transcript. */
import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Agent } from "../../shared/model/session.ts";
import { coalesce } from "../../shared/server/coalesce.ts";
import type { Log } from "../../shared/server/log.ts";
import type { Environment } from "../../shared/server/programs.ts";
import type { Adapter, Screen } from "../agents/adapter.ts";
import { isBusy } from "../agents/database.ts";
import { adapterOf, findAgent } from "../agents/index.ts";
import type { Processes } from "../processes/process.ts";
import { promptOf, wordsOf } from "../prompts/prompt.ts";
import { type Pane, viewPane } from "../tmux/panes.ts";
import type { Tmux } from "../tmux/tmux.ts";
import { OpenCalls } from "../transcripts/calls.ts";
import { Tail } from "../transcripts/tail.ts";
import { Transcript } from "../transcripts/transcript.ts";
import { ApiError } from "../../shared/api/error.ts";
import { branchOf } from "./branch.ts";
import { FileWatch } from "./file-watch.ts";
import type { Records, SessionRecord } from "./records.ts";
import { isFleeting, type Sight, standingOf } from "./sight.ts";
import { isAsking, SIGNAL_LAG_MS, type Standing } from "./status.ts";

/**
 * After each sign of change we look again at these times. A screen is drawn a moment after its signal, and tmux
 * reports output only once per second of the clock, so the last look covers the rest of that second.
 */
const SECOND_LOOKS_MS = [120, SIGNAL_LAG_MS + 400];
/** A launched CLI that is still not among the pane's processes after this long is not coming. */
const START_MS = 15_000;
/** Longer than Claude takes to flush its transcript, and than any CLI takes to draw a dialog. */
export const SETTLE_MS = 110;
const SETTLE_TRIES = 4;
const UNKNOWN: Screen = { kind: "unknown" };

export interface Surroundings {
  tmux: Tmux;
  processes: Processes;
  records: Records;
  env: Environment;
  log: Log;
}

/** The agent process that has the pane, or had it last. */
interface Tenant {
  pid: number;
  env: Environment;
  /** It has been seen with a conversation. */
  bound?: boolean;
  /** We started it on the pane's last conversation. */
  resumed: boolean;
  /** The title that a crashed agent left, which says nothing of this one. */
  leftTitle: string | undefined;
}

/** Emits `looked` after each look, `written` as soon as the transcript changes, and `moved` when `pane` is replaced. */
export class PaneWatch extends EventEmitter<{ looked: []; written: []; moved: []; closed: [] }> {
  sight: Sight = { screen: UNKNOWN, binding: {} };
  closed = false;
  /** When its last prompt was found gone. */
  answeredAt = 0;
  readonly look = coalesce(() => this.#look());
  readonly #signalFile = new FileWatch(() => this.stir());
  readonly #transcriptFile = new FileWatch(() => {
    this.emit("written");
    this.stir();
  });
  #showing = 0;
  #timers: NodeJS.Timeout[] = [];
  #tenant: Tenant | undefined;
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

  /** The agent's own environment, once its process has been seen. */
  get env(): Environment {
    return this.#tenant?.env ?? this.around.env;
  }

  get standing(): Standing {
    return standingOf(this.sight, this.record);
  }

  remember(changes: SessionRecord): void {
    if (!this.closed) this.around.records.update(this.id, changes);
  }

  /** Gives the open prompt a new id at the next look. */
  renewPrompt(): void {
    this.#showing++;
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
      let sight = await this.#see();
      if (isFleeting(this.sight, sight, this.record)) {
        await sleep(SETTLE_MS);
        sight = await this.#see();
      }
      // A prompt counts once it has held still, so that nobody is shown half of one, or one whose call is not read yet.
      for (let key = this.sight.asking?.key, tries = 0; sight.asking?.key !== key && tries < SETTLE_TRIES; tries++) {
        if (!sight.asking && sight.screen.kind !== "unknown") break;
        key = sight.asking?.key;
        await sleep(SETTLE_MS);
        sight = await this.#see();
      }
      if (this.sight.asking && !sight.asking) this.answeredAt = Date.now();
      this.sight = sight;
    } catch (err) {
      // No message may be sent on the strength of an older look.
      this.sight = {
        ...this.sight,
        screen: UNKNOWN,
        asking: undefined,
        binding: { ...this.sight.binding, signal: undefined },
      };
      if (isBusy(err)) this.#lookLater();
      // An ApiError here means that the pane or tmux has gone, which the next list shows.
      else if (!(err instanceof ApiError)) this.around.log.error({ err }, "cannot read a pane");
    }
    this.emit("looked");
  }

  async #see(): Promise<Sight> {
    const { tmux, processes } = this.around;
    const running = this.pane.dead ? [] : await processes.inPane(this.pane.pid);
    const found = findAgent(running);
    const [process] = found?.processes ?? [];
    const branch = branchOf(this.cwd);
    if (!found || !process) {
      this.#noteAbsence();
      this.#signalFile.set(undefined);
      const { conversation } = this.record;
      return {
        screen: UNKNOWN,
        vacant: running.every(({ argv }) => argv.length === 0),
        binding: { conversation },
        tail: await this.#follow(this.adapter, conversation?.path),
        branch,
      };
    }

    const { adapter } = found;
    const shown = await viewPane(tmux, this.pane.id);
    if (this.#tenant?.pid !== process.pid) {
      const env = await processes.environment(process.pid);
      const leftTitle = this.#tenant && shown.title;
      const resumed = this.record.launchedAt !== undefined && !!this.record.conversation?.path;
      this.#tenant = { pid: process.pid, env: env.HOME ? env : this.around.env, leftTitle, resumed };
    }
    const tenant = this.#tenant;
    if (tenant.leftTitle !== shown.title || Date.now() - process.startedAt > START_MS) tenant.leftTitle = undefined;
    const view = tenant.leftTitle === undefined ? shown : { ...shown, title: "" };
    const recalled = new Map<string, Tail>();
    const binding = await adapter.bind({
      processes: found.processes,
      env: tenant.env,
      cwd: this.pane.cwd,
      view,
      previous: this.record.conversation ?? (tenant.bound ? this.sight.binding.conversation : undefined),
      boundBefore: !!tenant.bound,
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
    if (binding.loading) this.#lookLater();
    else if (binding.conversation) tenant.bound = true;
    // A CLI on its way out removes its signs before its process ends. What it held is kept, to read and to resume.
    // One that is being resumed has put none up yet.
    const same = this.sight.process?.pid === process.pid || this.record.launchedAt !== undefined;
    const leaving = !binding.conversation && same && !binding.candidates && !binding.fresh;
    const conversation = leaving ? this.record.conversation : binding.conversation;
    if (tenant.resumed && !tenant.bound) binding.conversation = conversation;
    this.remember({
      agent: adapter.id,
      conversation,
      cwd: this.pane.cwd || this.record.cwd,
      launchedAt: undefined,
      // Until a fork has a transcript of its own, resuming it means forking again.
      ...(conversation?.path && { options: { ...this.record.options, fork: undefined } }),
      exitedAt: undefined,
    });
    if (!this.closed) this.#signalFile.set(binding.watch);
    const read = process.foreground ? adapter.readScreen(view) : UNKNOWN;
    const screen = binding.loading && read.kind !== "dialog" ? UNKNOWN : read;
    const tail = await this.#follow(adapter, binding.conversation?.path);
    // A suspended agent's last word was for a screen that no longer shows.
    const signal = process.foreground ? binding.signal : undefined;
    const now = Date.now();
    const unseenWaitSince =
      signal?.state === "waiting" && "busy" in screen ? (this.sight.unseenWaitSince ?? now) : undefined;
    const sight = {
      process,
      screen,
      rows: view.lines.length,
      binding: { ...binding, signal },
      tail,
      turn: tail?.turn,
      branch,
      unseenWaitSince,
      at: now,
    };
    if (!isAsking({ signal, screen, unseenWaitSince, now })) return sight;

    const open = tail?.open ?? new OpenCalls();
    const before = this.sight.asking?.progress === open.progress ? this.sight.asking.dialog : undefined;
    const dialog = screen.kind === "dialog" ? adapter.readDialog(view, { calls: open.calls, before }) : undefined;
    const prompt = promptOf(view, dialog, open);
    const key = `${process.pid} ${this.#showing} ${open.progress} ${dialog?.serial} ${wordsOf(prompt)}`;
    const known = this.sight.asking?.key === key ? this.sight.asking : undefined;
    const id = known?.prompt.id ?? randomBytes(8).toString("hex");
    return {
      ...sight,
      asking: { prompt: { id, ...prompt }, dialog, progress: open.progress, key, since: known?.since ?? now },
    };
  }

  #noteAbsence(): void {
    const { launchedAt = 0, exitedAt } = this.record;
    const starting = Date.now() - launchedAt < START_MS;
    const exited = this.pane.dead || (this.agent !== "shell" && !starting);
    this.remember({ exitedAt: exited ? (exitedAt ?? Date.now()) : undefined });
    if (starting && !exited) this.#lookLater();
  }

  #lookLater(): void {
    if (!this.closed) this.#timers.at(-1)?.refresh();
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
