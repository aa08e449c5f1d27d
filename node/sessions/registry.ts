/** The sessions of this machine, kept in step with tmux. */
import { createHash } from "node:crypto";
import { EventEmitter } from "node:events";
import { ApiError } from "../../shared/api/error.ts";
import type { Change } from "../../shared/model/frames.ts";
import type { Session } from "../../shared/model/session.ts";
import { coalesce } from "../../shared/server/coalesce.ts";
import { listPanes, livingServer, type Pane } from "../tmux/panes.ts";
import { describe, nameSessions } from "./describe.ts";
import type { SessionRecord } from "./records.ts";
import { PaneWatch, type Surroundings } from "./watch.ts";

/** Whether the pane may show or run something else now, as opposed to having only moved. */
function stirred(before: Pane, after: Pane): boolean {
  return (["activity", "pid", "dead", "title", "cwd"] as const).some((field) => before[field] !== after[field]);
}

/** A command is run again where it was started, and a shell where it last stood. */
function toRestore({ record, cwd, pane, sight }: PaneWatch, listedAs: string): SessionRecord {
  const { process } = sight;
  return {
    listedAs,
    ...(!record.command && { cwd }),
    ...(process &&
      process.pid !== record.process?.pid && {
        process: { panePid: pane.pid, pid: process.pid, startedAt: process.startedAt },
      }),
  };
}

/** Emits `changes` for the outbox, `opened` for each pane that it starts to watch, and `listed` with all that exist. */
export class Registry extends EventEmitter<{
  changes: [Change[]];
  opened: [PaneWatch];
  listed: [ReadonlyMap<string, Pane>];
}> {
  /** Lists the panes again, and looks at the new ones. */
  readonly refresh = coalesce(() => {
    this.#refreshing = true;
    return this.#refresh().finally(() => (this.#refreshing = false));
  });
  #refreshing = false;
  readonly #watches = new Map<string, PaneWatch>();
  /** By tmux session. A pane joins after its first look, so that an agent does not first show as a shell. */
  #groups = new Map<string, PaneWatch[]>();
  readonly #published = new Map<string, { session: Session; json: string; group: string }>();
  readonly #stale = new Set<string>();

  constructor(
    private readonly nodeId: string,
    private readonly around: Surroundings,
    private readonly sendsOf: (id: string) => Session["sends"],
  ) {
    super();
  }

  /** Unique in a fleet, and never that of a pane of an earlier tmux server. */
  idOf(server: string, paneId: string): string {
    return `${createHash("sha256").update(`${this.nodeId} ${server}`).digest("hex").slice(0, 8)}-${paneId.slice(1)}`;
  }

  list(): Session[] {
    this.#publish();
    return [...this.#published.values()].map(({ session }) => session);
  }

  /** The one place where `{s}` is resolved. Nothing matches by prefix, and a name that two share matches neither. */
  async find(target: string): Promise<PaneWatch> {
    await this.around.tmux.join();
    const [known] = this.#matches(target);
    if (!known || !(await this.#isCurrent(known.id))) await this.refresh();
    const [only, other] = this.#matches(target);
    if (only && other)
      throw new ApiError(
        409,
        "ambiguous",
        `Several sessions are named ${target}. Use an id: ${only.id} or ${other.id}.`,
      );
    const watch = only && this.#watches.get(only.id);
    if (!watch) throw new ApiError(404, "no_session", `There is no session ${target}.`);
    return watch;
  }

  /** As it stands now, and as clients have by now been told. */
  session(watch: PaneWatch): Session {
    this.touch(watch);
    this.#publish();
    const session = this.#published.get(watch.id)?.session;
    if (!session) throw new ApiError(404, "no_session", "The session has ended.");
    return session;
  }

  nameOf(id: string): string | undefined {
    return this.#published.get(id)?.session.name;
  }

  /** All the panes of the same tmux session, this one included. */
  neighbours(watch: PaneWatch): PaneWatch[] {
    return this.#groups.get(watch.pane.sessionId) ?? [];
  }

  tmuxNames(): Set<string> {
    return new Set([...this.#watches.values()].map(({ pane }) => pane.sessionName));
  }

  /** Says that a session's description may have changed. */
  touch({ id }: { id: string }): void {
    const watch = this.#watches.get(id);
    if (watch) this.#markStale(watch.pane.sessionId);
  }

  close(): void {
    this.removeAllListeners();
    for (const watch of this.#watches.values()) watch.close();
    this.#groups.clear();
  }

  #matches(target: string): Session[] {
    this.#publish();
    const [byId, name] = [this.#published.get(target)?.session, target.normalize()];
    return byId ? [byId] : this.list().filter((session) => session.name.normalize() === name);
  }

  /** Asks tmux about that pane's tmux session alone. News of any other comes before the answer, and starts a refresh. */
  async #isCurrent(id: string): Promise<boolean> {
    const watch = this.#watches.get(id);
    if (!watch) return false;
    // It fails if the tmux session has gone.
    const listed = await listPanes(this.around.tmux, watch.pane.sessionId).catch(() => []);
    // Output and titles change all the time, and a look reads them afresh.
    const shape = (panes: Pane[]): string =>
      panes
        .map((pane) => JSON.stringify({ ...pane, activity: 0, title: "" }))
        .sort()
        .join();
    return !this.#refreshing && shape(listed) === shape(this.neighbours(watch).map(({ pane }) => pane));
  }

  async #refresh(): Promise<void> {
    const { tmux, records } = this.around;
    const { connected, absent } = tmux;
    // Taken before the list, which cannot hold a pane that is launched meanwhile.
    const recorded = records.ids();
    const panes = connected ? await listPanes(tmux) : [];
    const server = panes[0]?.server ?? (connected ? await livingServer(tmux) : undefined);
    const listed = new Map(panes.map((pane) => [this.idOf(pane.server, pane.id), pane]));
    const touched = new Set<string>();
    for (const [id, watch] of this.#watches) {
      if (listed.has(id)) continue;
      touched.add(watch.pane.sessionId);
      this.#watches.delete(id);
      watch.close();
    }
    // Without a list, the panes may be alive behind a client that someone detached.
    if (connected && panes.length === 0) tmux.leaveIfUnused();
    if (connected || absent) {
      const gone = recorded.filter((id) => !listed.has(id) && !records.get(id).lostAt);
      for (const id of listed.keys()) if (records.get(id).lostAt) records.update(id, { lostAt: undefined });
      // A pane that ends while its server lives on was closed on purpose.
      const closed = (id: string): boolean => !!server && id.startsWith(this.idOf(server, "%"));
      for (const id of gone.filter(closed)) records.delete(id);
      records.lose(gone.filter((id) => !closed(id)));
      this.emit("listed", listed);
    }

    const opened: PaneWatch[] = [];
    for (const [id, pane] of listed) {
      const watch = this.#watches.get(id);
      if (!watch) opened.push(new PaneWatch(id, pane, this.around));
      else if (JSON.stringify(watch.pane) !== JSON.stringify(pane)) {
        const before = watch.pane;
        watch.pane = pane;
        touched.add(before.sessionId).add(pane.sessionId);
        if (stirred(before, pane)) watch.stir();
        watch.emit("moved");
      }
    }
    await Promise.all(opened.map((watch) => watch.look()));
    for (const watch of opened) {
      this.#watches.set(
        watch.id,
        watch.on("looked", () => this.touch(watch)),
      );
      touched.add(watch.pane.sessionId);
      this.emit("opened", watch);
      watch.stir();
    }
    if (touched.size === 0) return;
    this.#groups = new Map();
    for (const watch of this.#watches.values()) {
      const group = this.#groups.get(watch.pane.sessionId) ?? [];
      this.#groups.set(watch.pane.sessionId, [...group, watch]);
    }
    for (const group of touched) this.#markStale(group);
  }

  #markStale(group: string): void {
    if (this.#stale.size === 0) queueMicrotask(() => this.#publish());
    this.#stale.add(group);
  }

  #publish(): void {
    if (this.#stale.size === 0) return;
    const changes: Change[] = [];
    const current = new Set<string>();
    for (const group of this.#stale) {
      for (const [watch, name] of nameSessions(this.#groups.get(group) ?? [])) {
        if (watch.closed) continue;
        const session = describe(watch, name, this.sendsOf(watch.id), this.around.env.HOME ?? "/");
        if (session.managed && session.kind === "agent") watch.remember(toRestore(watch, name));
        const json = JSON.stringify(session);
        if (json !== this.#published.get(watch.id)?.json) changes.push({ type: "session", session });
        this.#published.set(watch.id, { session, json, group });
        current.add(watch.id);
      }
    }
    for (const [id, { group, session }] of this.#published) {
      if (!this.#stale.has(group) || current.has(id)) continue;
      this.#published.delete(id);
      changes.push({ type: "removed", node: session.node, id });
    }
    this.#stale.clear();
    if (changes.length) this.emit("changes", changes);
  }
}
