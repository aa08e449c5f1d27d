/** The loaded part of a conversation: its newest page, the updates since, and older pages on request. */
import { urlOf } from "../../../shared/api/client.ts";
import { ApiError, messageOf } from "../../../shared/api/error.ts";
import { routes } from "../../../shared/api/routes.ts";
import type { ChatInfo, ChatPage, Entry } from "../../../shared/model/entry.ts";
import type { ChatFrame } from "../../../shared/model/frames.ts";
import { nodeApi } from "../../app/api.svelte.ts";
import { type Link, Socket } from "../../app/socket.ts";
import { applyUpdate, prepend, rejoin } from "./merge.ts";
import { targetOf, type Thread } from "./thread.ts";

/** Past this, a reader who is at the newest entry starts again from the newest page. */
const KEPT_ENTRIES = 3000;

export class Conversation {
  page = $state.raw<ChatPage | null>(null);
  link = $state.raw<Link>({ state: "connecting" });
  problem = $state("");
  /** Rises when the entries are those of another conversation, in which the same ids mean other things. */
  epoch = $state(0);
  #socket?: Socket;
  #reopened = false;
  #loading = false;

  constructor(readonly thread: Thread) {}

  get info(): ChatInfo {
    return this.page?.info ?? {};
  }

  /** Returns what ends it. */
  follow(onnew: (entries: Entry[]) => void): () => void {
    const socket = (this.#socket = new Socket({
      node: this.thread.node,
      path: () => urlOf(routes.nodeSockets.chat, { s: this.thread.s }, this.thread.node),
      link: (link) => {
        this.link = link;
        this.#reopened = true;
      },
      message: (data) => {
        const frame = JSON.parse(data as string) as ChatFrame;
        const known = this.page?.entries ?? [];
        const entries = frame.type === "page" ? frame.page.entries : frame.entries;
        onnew(entries.filter(({ id, at }) => !known.some((entry) => entry.id === id && entry.at === at)));
        this.#apply(frame);
      },
    }));
    return () => socket.close();
  }

  #apply(frame: ChatFrame): void {
    if (frame.type === "update") {
      if (this.page) this.page = applyUpdate(this.page, frame);
      return;
    }
    // After a mere reconnect, a reader who had scrolled far back keeps their place.
    const joined = this.#reopened && this.page ? rejoin(this.page, frame.page) : undefined;
    if (!joined && this.page?.entries.length) this.epoch++;
    this.page = joined ?? frame.page;
    this.problem = "";
    this.#reopened = false;
  }

  /** Call while the newest entry is on screen. */
  trim(): void {
    if (!this.page || this.page.entries.length <= KEPT_ENTRIES || !this.#socket) return;
    this.page = { ...this.page, entries: this.page.entries.slice(-50), before: null };
    this.#socket.reopen();
  }

  /** Loads the page before the oldest entry, or the newest page if there is none yet. `show` must call its argument. */
  async loadOlder(show: (change: () => void) => void = (change) => change()): Promise<void> {
    const before = this.page?.before;
    if (this.#loading || before === null) return;
    const { epoch } = this;
    this.#loading = true;
    this.problem = "";
    try {
      const older = await nodeApi(this.thread.node).chat({ ...targetOf(this.thread), before });
      if (epoch !== this.epoch || before !== this.page?.before) return;
      show(() => (this.page = this.page ? prepend(this.page, older) : older));
    } catch (error) {
      // The conversation has changed, and its new page is on the way.
      if (!(this.#socket && error instanceof ApiError && error.status === 409)) this.problem = messageOf(error);
    } finally {
      this.#loading = false;
    }
  }
}
