/** A socket to the hub that opens itself again for as long as it is wanted. */
import { CLOSE_BAD_FRAME, CLOSE_SESSION_GONE, CLOSE_SIGNED_OUT, messageOf } from "../../shared/api/error.ts";
import { touch } from "../ui/screen.ts";
import { access, address, hub } from "./api.svelte.ts";

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5000;
/** A phone that has just woken needs several seconds to bring its VPN back. */
const OPEN_MS = 10_000;
/** A socket that is dropped sooner than this after opening does not reset the backoff. */
const STEADY_MS = 2000;
/** A desktop keeps a hidden tab's sockets alive, unless it slept meanwhile. A phone does not. */
const DESKTOP_AWAY_MS = 60_000;

export type Link = { state: "connecting" | "open" } | { state: "offline" | "away" | "ended"; problem: string };

interface Listener {
  /** The node that the path leads to, if any. */
  node?: string;
  /** Asked anew for each attempt. */
  path(): string;
  message(data: string | ArrayBuffer): void;
  link(link: Link): void;
}

const announced = new Map<string, string>();
const announcements = new EventTarget();

/** Sends a frame on the socket to that path, now and each time it opens: the hub forgets it with the socket. */
export function announce(path: string, frame: string): void {
  if (announced.get(path) === frame) return;
  announced.set(path, frame);
  announcements.dispatchEvent(new Event(path));
}

let away: string[] = [];
const comings = new EventTarget();

/** A socket to one of these nodes rests, and opens the moment that its node is back. */
export function nodesAway(names: string[]): void {
  const changed = [...names, ...away].filter((name) => names.includes(name) !== away.includes(name));
  away = names;
  for (const name of changed) comings.dispatchEvent(new Event(name));
}

export class Socket {
  #socket?: WebSocket;
  #timer?: ReturnType<typeof setTimeout>;
  #path = "";
  #failures = 0;
  #hiddenAt = 0;
  readonly #wanted = new AbortController();

  constructor(private readonly listener: Listener) {
    const { signal } = this.#wanted;
    window.addEventListener("online", () => this.reopen(), { signal });
    window.addEventListener("offline", () => this.#retry("This device is offline."), { signal });
    document.addEventListener("visibilitychange", () => this.#shownOrHidden(), { signal });
    if (listener.node) comings.addEventListener(listener.node, () => this.reopen(), { signal });
    this.#open();
    announcements.addEventListener(this.#path, () => this.#announce(), { signal });
  }

  /** What is sent while the socket is down is dropped: a late keystroke does more harm than a lost one. */
  send(data: string | Uint8Array<ArrayBuffer>): boolean {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(data);
    return true;
  }

  reopen(): void {
    this.#failures = 0;
    this.#open();
  }

  close(): void {
    this.#wanted.abort();
    this.#drop();
  }

  #announce(): void {
    const frame = announced.get(this.#path);
    if (frame) this.send(frame);
  }

  #shownOrHidden(): void {
    if (document.hidden) {
      this.#hiddenAt = Date.now();
      return;
    }
    // iOS comes back with dead sockets that still say they are open.
    const suspect = touch.current || Date.now() - this.#hiddenAt > DESKTOP_AWAY_MS;
    if (suspect || this.#socket?.readyState !== WebSocket.OPEN) this.reopen();
  }

  #drop(): void {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = undefined;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  #open(): void {
    this.#drop();
    const { node } = this.listener;
    if (node && away.includes(node)) return this.listener.link({ state: "away", problem: `Waiting for ${node}…` });
    const path = (this.#path = this.listener.path());
    const socket = (this.#socket = new WebSocket(address(path).replace(/^http/, "ws")));
    let openedAt: number | undefined;
    socket.binaryType = "arraybuffer";
    this.#timer = setTimeout(() => this.#retry("The hub does not answer."), OPEN_MS);
    socket.onopen = () => {
      clearTimeout(this.#timer);
      openedAt = Date.now();
      this.#announce();
      this.listener.link({ state: "open" });
    };
    socket.onmessage = (event: MessageEvent<string | ArrayBuffer>) => this.listener.message(event.data);
    socket.onclose = ({ code, reason }) => {
      if (code === CLOSE_SIGNED_OUT) access.signedOut = true;
      if ([CLOSE_SIGNED_OUT, CLOSE_SESSION_GONE, CLOSE_BAD_FRAME].includes(code)) {
        this.close();
        this.listener.link({ state: "ended", problem: reason || "The hub closed the connection." });
      } else if (openedAt === undefined) {
        void this.#diagnose(socket);
      } else {
        if (Date.now() - openedAt > STEADY_MS) this.#failures = 0;
        this.#retry();
      }
    };
  }

  /** A browser hides why an upgrade failed. One plain request tells signed out from offline. */
  async #diagnose(failed: WebSocket): Promise<void> {
    const problem = await hub.listNodes().then(() => "The hub answers, but its WebSocket does not open.", messageOf);
    if (this.#socket === failed) this.#retry(problem);
  }

  #retry(problem?: string): void {
    this.#drop();
    this.listener.link(problem ? { state: "offline", problem } : { state: "connecting" });
    const wait = Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
    this.#timer = setTimeout(() => this.#open(), wait * (0.75 + Math.random() / 2));
  }
}
