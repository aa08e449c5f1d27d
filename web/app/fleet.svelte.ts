/** Every session of every node, kept current by the hub's events. */
import { routes } from "../../shared/api/routes.ts";
import type { EventFrame } from "../../shared/model/frames.ts";
import type { Session } from "../../shared/model/session.ts";
import { keyOf } from "./route.svelte.ts";
import { type Link, Socket } from "./socket.ts";

/** A burst of changes is drawn once. */
const BATCH_MS = 16;

class Fleet {
  /** By `keyOf`. Null until the first snapshot. Replaced whole, so that 1,000 sessions need no 1,000 proxies. */
  sessions = $state.raw<ReadonlyMap<string, Session> | null>(null);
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

  #flush(): void {
    // eslint-disable-next-line svelte/prefer-svelte-reactivity -- published whole below
    const next = new Map(this.sessions);
    for (const frame of this.#frames.splice(0)) {
      if (frame.type === "removed") next.delete(keyOf(frame));
      else if (frame.type === "session") next.set(keyOf(frame.session), frame.session);
      else if (frame.type === "snapshot") {
        next.clear();
        for (const session of frame.sessions) next.set(keyOf(session), session);
      }
    }
    this.sessions = next;
  }
}

export const fleet = new Fleet();
