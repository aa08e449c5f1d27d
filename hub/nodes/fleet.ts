/** The nodes, and the sessions that they have reported. */
import { EventEmitter } from "node:events";
import { ApiError } from "../../shared/api/error.ts";
import type { NodeApi } from "../../shared/api/node.ts";
import type { Accept, Channel } from "../../shared/api/operation.ts";
import type { Change, EventFrame, OutboxFrame } from "../../shared/model/frames.ts";
import type { NodeInfo } from "../../shared/model/node.ts";
import type { Session } from "../../shared/model/session.ts";
import type { EventLog } from "../events/log.ts";
import type { Archive } from "../logs/archive.ts";
import { Member, type Reach } from "./member.ts";
import { badReply } from "./problems.ts";

const MAX_NODE_SESSIONS = 5000;
/** The beats of many nodes are told as one. */
const VITALS_MS = 500;

function listening(channels: Set<Channel>, first: () => EventFrame): Accept {
  return (channel) => {
    channel.send(JSON.stringify(first()));
    channels.add(channel);
    channel.onClose(() => channels.delete(channel));
  };
}

function tell(channels: Set<Channel>, frame: EventFrame): void {
  const json = channels.size ? JSON.stringify(frame) : "";
  for (const channel of channels) channel.send(json);
}

/** Emits each `change` as clients are told of it: after it is stored, and without the steps that an absence hid. */
export class Fleet extends EventEmitter<{ change: [Change] }> {
  readonly #members = new Map<string, Member>();
  readonly #sessions = new Map<string, Map<string, Session>>();
  readonly #followers = new Set<Channel>();
  readonly #watchers = new Set<Channel>();
  #list: { sessions: Session[] } | undefined;
  #vitals: NodeJS.Timeout | undefined;

  readonly follow = listening(this.#followers, () => ({
    type: "snapshot",
    ...this.list(),
    nodes: this.nodes(),
  }));
  readonly watchNodes = listening(this.#watchers, () => ({ type: "nodes", nodes: this.nodes() }));

  constructor(
    private readonly events: EventLog,
    private readonly archive: Archive,
  ) {
    super();
  }

  /** In the place of any node of that name, whose sessions stay until the new one has listed its own. */
  add(name: string, reach: Reach): Member {
    this.#members.get(name)?.close();
    const member = new Member(name, reach, {
      cursors: () => ({ after: this.events.cursorOf(name), logsAfter: this.archive.cursorOf(name) }),
      take: (frame, live) => this.#take(name, frame, live),
    });
    this.#members.set(name, member);
    this.#showStale(name);
    member.on("lost", () => this.#tellNodes());
    member.on("state", () => this.#changed(member)).on("beat", () => this.#tellVitals());
    this.#tellNodes();
    return member;
  }

  remove(name: string): void {
    this.member(name).close();
    this.events.append(name, this.#differences(name, []), undefined);
    this.events.forget(name);
    this.#show(name, []);
    this.#members.delete(name);
    this.#sessions.delete(name);
    this.#tellNodes();
  }

  member(name: string): Member {
    const wanted = name.trim().normalize().toLowerCase();
    const member = this.#members.get(name) ?? [...this.#members].find(([known]) => known.toLowerCase() === wanted)?.[1];
    if (!member) throw new ApiError(404, "no_node", `There is no node ${name}. \`tmuster nodes\` lists them.`);
    return member;
  }

  node(name: string): NodeApi {
    return this.member(name).api;
  }

  nodes(): NodeInfo[] {
    return [...this.#members.values()].map(({ info }) => info);
  }

  /** The same object until a session changes. */
  list(): { sessions: Session[] } {
    return (this.#list ??= { sessions: [...this.#sessions.values()].flatMap((sessions) => [...sessions.values()]) });
  }

  close(): void {
    for (const member of this.#members.values()) member.close();
  }

  #changed({ info: { name, state, problem, machine } }: Member): void {
    if (state === "connected") this.archive.log.info({ node: name, version: machine?.version }, "node connected");
    else {
      if (problem) this.archive.log.warn({ node: name, cause: problem.cause }, "node disconnected");
      this.#showStale(name);
    }
    this.#tellNodes();
  }

  #take(node: string, frame: Exclude<OutboxFrame, { type: "lost" }>, live: boolean): void {
    if (frame.type === "logs") return this.archive.take(node, frame.records);
    const named = (session: Session): Session => ({ ...session, node, stale: undefined });
    if (frame.type === "snapshot") {
      const sessions = frame.sessions.flatMap((session) => (session ? named(session) : []));
      const unreadable = frame.sessions.length - sessions.length;
      if (unreadable) this.archive.log.warn({ node, unreadable }, "sessions are left out; update the hub");
      if (sessions.length > MAX_NODE_SESSIONS) throw badReply(`lists more than ${MAX_NODE_SESSIONS} sessions`);
      // What the node's outbox no longer held is made good here.
      this.events.append(node, this.#differences(node, sessions, this.events.sessionsOf(node)), undefined);
      return this.#show(node, sessions);
    }
    const changes = frame.changes.flatMap(({ change }): Change | [] => {
      if (!change) return [];
      return change.type === "session" ? { ...change, session: named(change.session) } : { ...change, node };
    });
    if ((this.#sessions.get(node)?.size ?? 0) > MAX_NODE_SESSIONS && live)
      throw badReply(`lists more than ${MAX_NODE_SESSIONS} sessions`);
    this.events.append(node, changes, frame.changes.at(-1)?.cursor);
    if (live) for (const change of changes) this.#apply(node, change);
  }

  #differences(
    node: string,
    sessions: Session[],
    known: Iterable<Session> = this.#sessions.get(node)?.values() ?? [],
  ): Change[] {
    const before = new Map([...known].map((session) => [session.id, JSON.stringify(session)]));
    const changed = sessions.filter((session) => JSON.stringify(session) !== before.get(session.id));
    for (const { id } of sessions) before.delete(id);
    return [
      ...[...before.keys()].map((id): Change => ({ type: "removed", node, id })),
      ...changed.map((session): Change => ({ type: "session", session })),
    ];
  }

  #show(node: string, sessions: Session[]): void {
    if (!this.#sessions.has(node)) this.#sessions.set(node, new Map());
    for (const change of this.#differences(node, sessions)) this.#apply(node, change);
  }

  /** As they last stood: in this run, or else in an earlier one. */
  #showStale(node: string): void {
    const known = this.#sessions.get(node)?.values() ?? this.events.sessionsOf(node);
    this.#show(
      node,
      [...known].map((session) => ({ ...session, stale: true })),
    );
  }

  #apply(node: string, change: Change): void {
    if (change.type === "session") this.#sessions.get(node)?.set(change.session.id, change.session);
    else this.#sessions.get(node)?.delete(change.id);
    this.#list = undefined;
    tell(this.#followers, change);
    this.emit("change", change);
  }

  #tellNodes(): void {
    for (const channels of [this.#followers, this.#watchers]) tell(channels, { type: "nodes", nodes: this.nodes() });
  }

  #tellVitals(): void {
    if (this.#watchers.size === 0 || this.#vitals) return;
    this.#vitals = setTimeout(() => {
      this.#vitals = undefined;
      tell(this.#watchers, { type: "nodes", nodes: this.nodes() });
    }, VITALS_MS);
  }
}
