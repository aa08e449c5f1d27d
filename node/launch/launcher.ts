/** The one launch: new sessions, and exited or lost ones started again. */
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, invalid } from "../../shared/api/error.ts";
import { type Launch, Name, type Preset } from "../../shared/model/launch.ts";
import { NAME_CHARS } from "../../shared/model/limits.ts";
import type { Agent } from "../../shared/model/session.ts";
import { firstFree } from "../../shared/server/names.ts";
import type { Environment } from "../../shared/server/programs.ts";
import { serial } from "../../shared/server/serial.ts";
import type { Adapter, LaunchOptions } from "../agents/adapter.ts";
import { adapterOf, adapters, recognise } from "../agents/index.ts";
import { lookUntil, refuseTakenName } from "../sessions/actions.ts";
import { withTilde } from "../sessions/describe.ts";
import type { Records, SessionRecord } from "../sessions/records.ts";
import type { Registry } from "../sessions/registry.ts";
import type { PaneWatch } from "../sessions/watch.ts";
import { openPane, restartPane, serverVariables, type Start, tmuxNameFor } from "../tmux/lifecycle.ts";
import type { Tmux } from "../tmux/tmux.ts";
import { carriedFrom } from "./carried.ts";
import { isWithheld, Programs, shellOf } from "./environment.ts";
import type { FolderStore } from "./folders.ts";

type Request = Omit<Launch, "prompt"> & LaunchOptions;

/** A CLI's launcher or last thread, and so its pane, can outlast it by a moment. */
const DYING_MS = 3000;

const STARTING_MS = 20_000;

function checkOptions(adapter: Adapter | undefined, options: LaunchOptions): void {
  const [given] = Object.entries(options).find(([, value]) => value) ?? [];
  if (!adapter && given) throw invalid(`${given} needs an agent's preset; it means nothing to a shell or a command.`);
  const lacking = adapter?.lacks?.find((option) => options[option]);
  if (lacking) throw invalid(`${adapter?.label} has no ${lacking} option.`);
  const modes = adapter?.modes.map(({ id }) => id) ?? [];
  if (options.mode && !modes.includes(options.mode)) {
    throw invalid(`${adapter?.label} has no permission mode ${options.mode}. It has: ${modes.join(", ")}.`);
  }
}

export class Launcher {
  readonly #programs: Programs;
  /** One at a time, so that two launches cannot take one name. */
  readonly #inTurn = serial();

  constructor(
    private readonly tmux: Tmux,
    private readonly registry: Registry,
    private readonly records: Records,
    private readonly folders: FolderStore,
  ) {
    this.#programs = new Programs(tmux.env);
    registry.on("opened", (watch) => {
      let pid: number | undefined;
      watch.on("looked", () => {
        const { adapter, record, sight, env } = watch;
        // From here on the pane's own conversation is the one to resume, which may become another.
        if (record.options?.resume && record.conversation)
          watch.remember({ options: { ...record.options, resume: undefined } });
        if (!adapter || !sight.process || sight.process.pid === pid || record.preset === adapter.id) return;
        pid = sight.process.pid;
        watch.remember({ options: { carried: carriedFrom(adapter, sight.process.argv, env) } });
      });
    });
  }

  async presets(typedCwd: string): Promise<Preset[]> {
    const { env } = this.tmux;
    const cwd = await this.folders.resolve(typedCwd);
    const agents = adapters.map(async (adapter): Promise<Preset> => {
      const { id, label, models, efforts, modes, lacks } = adapter;
      const mode = adapter.modeInForce(cwd, env);
      const path = (await this.#programs.find(adapter.program))?.program ?? null;
      return {
        id,
        label,
        path,
        models,
        efforts,
        modes,
        lacks,
        modeInForce: { ...mode, source: withTilde(mode.source, env.HOME ?? "/") },
      };
    });
    return [
      ...(await Promise.all(agents)),
      { id: "shell", label: "Shell", path: shellOf(env), models: [], efforts: [], modes: [] },
    ];
  }

  /** `lost` is the session that this one stands in for. If its name has been taken meanwhile, it gets the next. */
  launch(request: Request, lost?: string): Promise<PaneWatch> {
    return this.#inTurn(() => this.#launch(request, lost));
  }

  /** A live pane has the user's shell in it, which is neither killed nor typed into. */
  async resume(watch: PaneWatch): Promise<PaneWatch> {
    await this.#refuseUnlessExited(watch);
    const { agent, cwd, record } = watch;
    if (agent === "shell")
      throw new ApiError(409, "no_agent", "This session ran a command, not an agent. Turn it into a shell.");
    const options = { ...record.options, resume: record.conversation?.path && record.conversation.id };
    if (watch.pane.dead) return this.#inTurn(() => this.#restart(watch, agent, options));
    const resumed = await this.launch({
      name: this.#freeName(this.registry.session(watch).name),
      cwd,
      preset: agent,
      ...options,
    });
    await this.toShell(watch);
    return resumed;
  }

  async fork(watch: PaneWatch, name: string | undefined): Promise<PaneWatch> {
    await watch.look();
    const { conversation, options } = watch.record;
    const { id, path } = conversation ?? {};
    const fork = id && path && watch.sight.tail?.changedAt ? { id, path } : options?.fork;
    if (!fork) throw new ApiError(409, "no_conversation", "This session has no known conversation to fork.");
    return this.launch({
      ...options,
      name: name ?? this.#freeName(this.registry.session(watch).name, "-fork"),
      cwd: watch.cwd,
      preset: watch.agent,
      resume: undefined,
      fork,
    });
  }

  async toShell(watch: PaneWatch): Promise<PaneWatch> {
    await this.#refuseUnlessExited(watch);
    if (watch.pane.dead) await this.#restart(watch, "shell", {});
    // Without a name of its own it would no longer be a session, next to another agent's pane.
    const name = { given: this.registry.session(watch).name, tmuxName: watch.pane.sessionName };
    watch.remember({ agent: undefined, conversation: undefined, exitedAt: undefined, options: undefined, name });
    await watch.look();
    return watch;
  }

  async #refuseUnlessExited(watch: PaneWatch): Promise<void> {
    await watch.look();
    if (!watch.record.exitedAt) throw new ApiError(409, "not_exited", "This session has not exited.");
    const dying = (): boolean =>
      (watch.record.preset === watch.agent || !!watch.sight.vacant) && !watch.pane.dead && !watch.closed;
    for (const deadline = Date.now() + DYING_MS; dying() && Date.now() < deadline; await sleep(50))
      await this.registry.refresh();
  }

  async #restart(watch: PaneWatch, agent: Agent, options: LaunchOptions): Promise<PaneWatch> {
    const start = await this.#plan(await this.folders.resolve(watch.cwd || "~"), agent, options);
    await restartPane(this.tmux, watch.pane.id, start);
    watch.remember({ preset: agent, command: undefined, launchedAt: Date.now(), exitedAt: undefined });
    await this.registry.refresh();
    await watch.look();
    return watch;
  }

  async #launch(
    { name: typedName, cwd: typedCwd, preset, command, ...options }: Request,
    lost: string | undefined,
  ): Promise<PaneWatch> {
    const { tmux, registry } = this;
    if (!preset === !command)
      throw invalid("Give either a preset (claude, codex, opencode, gemini or shell) or a command.");
    checkOptions(preset && adapterOf(preset), options);
    const cwd = await this.folders.resolve(typedCwd);
    const start = await this.#plan(cwd, preset ?? "shell", options, command);
    await registry.refresh();
    const wish = typedName ?? this.#freeName(basename(cwd));
    const name = lost && registry.list().some((one) => one.name === wish) ? this.#freeName(wish) : wish;
    refuseTakenName(registry, name);

    const tmuxName = tmuxNameFor(name, registry.tmuxNames());
    const { paneId, server } = await openPane(tmux, tmuxName, start);
    const id = registry.idOf(server, paneId);
    // A first prompt must wait for the agent that a command line starts, not go to the shell before it.
    const agent = preset ?? recognise(command?.replace(/^(\w+=\S*\s+|exec\s+|env\s+)*/, "").split(/\s+/) ?? [])?.id;
    const { conversation } = this.records.get(lost ?? "");
    const record: SessionRecord = {
      listedAs: name,
      // Until its agent has shown which it holds.
      conversation: options.resume ? conversation : undefined,
      origin: "created",
      name: { given: name, tmuxName },
      agent,
      preset,
      command,
      cwd,
      options,
      launchedAt: Date.now(),
    };
    this.records.replace(lost, id, record);
    this.folders.noteUse(cwd);
    return registry.find(id);
  }

  /**
   * Even one that resumes has an empty file under its conversation's id for a moment, and another that starts then
   * deletes every file with that id. So those that are starting are waited for.
   */
  async #refuseHarm(adapter: Adapter, cwd: string): Promise<void> {
    const harm = adapter.harmsUnused?.(cwd, this.tmux.env);
    if (!harm) return;
    const others = this.registry.list().filter((one) => one.agent === adapter.id && one.cwd === cwd);
    for (const { id, name } of others) {
      const watch = await this.registry.find(id);
      const gone = (): boolean => watch.closed || !!watch.record.exitedAt;
      const young = (): boolean => Date.now() - (watch.sight.process?.startedAt ?? Date.now()) < STARTING_MS;
      await lookUntil(watch, STARTING_MS, () => gone() || !young() || watch.sight.screen.kind !== "unknown");
      if (!gone() && !watch.sight.tail?.changedAt)
        throw new ApiError(409, "would_harm", `${name} runs in that folder and has had no message yet. ${harm}`);
    }
  }

  #freeName(wish: string, suffix = ""): string {
    const stem = Name.safeParse(wish.slice(0, NAME_CHARS - 4 - suffix.length) + suffix).data ?? "session";
    const taken = new Set(this.registry.list().map(({ name }) => name));
    return firstFree(stem, (name) => taken.has(name));
  }

  async #plan(cwd: string, agent: Agent, options: LaunchOptions, command?: string): Promise<Start> {
    let env: Environment = this.tmux.env;
    let argv = command ? [shellOf(env), "-c", command] : [shellOf(env), "-l"];
    const adapter = adapterOf(agent);
    if (adapter) {
      await this.#refuseHarm(adapter, cwd);
      const found = await this.#programs.find(adapter.program);
      if (!found) {
        throw new ApiError(
          409,
          "not_installed",
          `${adapter.label} is not installed: no ${adapter.program} is on the node's PATH or your login shell's.`,
        );
      }
      env = { ...env, ...options.carried?.env, PATH: found.path };
      argv = [found.program, ...adapter.launchArguments(options, env), ...(options.carried?.flags ?? [])];
    }
    // The user's own server may have been started from inside an agent, and hands that on to every pane.
    const unset = (await serverVariables(this.tmux)).filter(isWithheld).flatMap((name) => ["-u", name]);
    return {
      cwd,
      env,
      argv: unset.length || argv.length === 1 ? ["env", ...unset, ...argv] : argv,
      remain: !!(adapter ?? command),
    };
  }
}
