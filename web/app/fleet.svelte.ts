/** Every node and every session, kept current by the hub's events. */
import { routes } from "../../shared/api/routes.ts";
import type { EventFrame } from "../../shared/model/frames.ts";
import type { NodeInfo } from "../../shared/model/node.ts";
import type { Session } from "../../shared/model/session.ts";
import { compare } from "../ui/figures.ts";
import { keyOf } from "./route.svelte.ts";
import { type Link, nodesAway, Socket } from "./socket.ts";

/** A burst of changes is drawn once. */
const BATCH_MS = 16;

/** The hub's own machine, then the others by name. */
export function inOrder(nodes: NodeInfo[]): NodeInfo[] {
  const own = ({ access }: NodeInfo): number => Number(access === "own");
  return [...nodes].sort((a, b) => own(b) - own(a) || compare(a.name, b.name));
}

/** What a session was doing or asking when its node went away may be long over, so no view is told of it. */
function shown(session: Session): Session {
  if (!session.stale) return session;
  const reason = session.reason === "exited" ? session.reason : undefined;
  return { ...session, status: "idle", reason, prompt: undefined, failed: undefined };
}

class Fleet {
  /** By `keyOf`. Null until the first snapshot. Replaced whole, so that 1,000 sessions need no 1,000 proxies. */
  sessions = $state.raw<ReadonlyMap<string, Session> | null>(null);
  /** Empty until the first snapshot. Their measures are those of the last change of state. */
  nodes = $state.raw<NodeInfo[]>([]);
  link = $state.raw<Link>({ state: "connecting" });
  #frames: EventFrame[] = [];
  #timer?: ReturnType<typeof setTimeout>;
  #socket?: Socket;

  /** Returns what ends it. */
  follow(): () => void {
    const socket = (this.#socket = new Socket({
      path: () => routes.hubSockets.events.path,
      link: (link) => (this.link = link),
      message: (data) => {
        if (this.#frames.push(JSON.parse(data as string) as EventFrame) > 1) return;
        this.#timer = setTimeout(() => this.#flush(), this.sessions ? BATCH_MS : 0);
      },
    }));
    return () => {
      socket.close();
      clearTimeout(this.#timer);
      this.#frames = [];
      this.sessions = null;
      this.nodes = [];
      this.link = { state: "connecting" };
    };
  }

  retry(): void {
    this.#socket?.reopen();
  }

  /** A reply can name a new session before its event does. What an event has said is never overwritten. */
  expect(session: Session): void {
    if (!this.sessions || this.sessions.has(keyOf(session))) return;
    this.#frames.unshift({ type: "session", session });
    this.#flush();
  }

  #know(nodes: NodeInfo[]): void {
    this.nodes = inOrder(nodes);
    nodesAway(nodes.filter(({ state }) => state !== "connected").map(({ name }) => name));
  }

  #flush(): void {
    // eslint-disable-next-line svelte/prefer-svelte-reactivity -- published whole below
    const next = new Map(this.sessions);
    for (const frame of this.#frames.splice(0)) {
      if (frame.type === "removed") next.delete(keyOf(frame));
      else if (frame.type === "session") next.set(keyOf(frame.session), shown(frame.session));
      else if (frame.type === "snapshot") {
        next.clear();
        for (const session of frame.sessions) next.set(keyOf(session), shown(session));
      }
      if ("nodes" in frame) this.#know(frame.nodes);
    }
    this.sessions = next;
  }
}

export const fleet = new Fleet();
