/** The nodes, and the sessions that they have reported. */
import { ApiError } from "../../shared/api/error.ts";
import { type NodeApi, nodeOperations, SessionList } from "../../shared/api/node.ts";
import type { Accept, Channel, Operation } from "../../shared/api/operation.ts";
import { type Change, type EventFrame, OutboxFrame } from "../../shared/model/frames.ts";
import type { Actor } from "../../shared/model/prompt.ts";
import { Session } from "../../shared/model/session.ts";
import type { EventLog } from "../events/log.ts";

interface Member {
  api: NodeApi;
  state: "connecting" | "connected";
  sessions: Map<string, Session>;
}

/** A node's replies are parsed, which drops unknown fields, and its sessions get the hub's name for it. */
function checked(node: string, api: NodeApi): NodeApi {
  const named = (session: Session): Session => ({ ...session, node });
  const operations = Object.entries<Operation>(nodeOperations).map(([name, { output }]) => {
    const call = api.operations[name as keyof typeof nodeOperations] as (input: unknown, actor: Actor) => unknown;
    const checkedCall = async (input: unknown, actor: Actor): Promise<unknown> => {
      const reply = await call(input, actor);
      if (output === Session) return named(Session.parse(reply));
      if (output === SessionList) return { sessions: SessionList.parse(reply).sessions.map(named) };
      return output === "image" ? reply : output.parse(reply);
    };
    return [name, checkedCall];
  });
  return { operations: Object.fromEntries(operations) as NodeApi["operations"], sockets: api.sockets };
}

export class Fleet {
  readonly #members = new Map<string, Member>();
  readonly #listeners = new Set<Channel>();

  constructor(private readonly events: EventLog) {
    events.on("change", (change) => {
      if (change.type === "session")
        this.#members.get(change.session.node)?.sessions.set(change.session.id, change.session);
      else this.#members.get(change.node)?.sessions.delete(change.id);
      const frame = JSON.stringify(change satisfies EventFrame);
      for (const listener of this.#listeners) listener.send(frame);
    });
  }

  async add(name: string, api: NodeApi): Promise<void> {
    const member: Member = { api: checked(name, api), state: "connecting", sessions: new Map() };
    this.#members.set(name, member);
    const accept = await api.sockets.outbox({ after: this.events.cursorOf(name) });
    accept({
      send: (data) => this.#consume(name, member, OutboxFrame.parse(JSON.parse(data.toString()))),
      close: () => (member.state = "connecting"),
      onMessage: () => undefined,
      onClose: () => undefined,
    });
  }

  node(name: string): NodeApi {
    const member = this.#members.get(name);
    if (!member) throw new ApiError(404, "no_node", `There is no node ${name}.`);
    return member.api;
  }

  nodes(): { name: string; state: Member["state"] }[] {
    return [...this.#members].map(([name, { state }]) => ({ name, state }));
  }

  sessions(): Session[] {
    return [...this.#members.values()].flatMap(({ sessions }) => [...sessions.values()]);
  }

  readonly follow: Accept = (channel) => {
    channel.send(JSON.stringify({ type: "snapshot", sessions: this.sessions() } satisfies EventFrame));
    this.#listeners.add(channel);
    channel.onClose(() => this.#listeners.delete(channel));
  };

  #consume(node: string, member: Member, frame: OutboxFrame): void {
    if (frame.type === "snapshot") {
      member.sessions = new Map(frame.sessions.map((session) => [session.id, { ...session, node }]));
      member.state = "connected";
      return;
    }
    const changes = frame.changes.map(({ change }): Change =>
      change.type === "session" ? { ...change, session: { ...change.session, node } } : { ...change, node },
    );
    this.events.append(node, changes, frame.changes.at(-1)?.cursor);
  }
}
