/** A session's draft, and its messages until the node has taken charge of them. Both survive a reload. */
import { ApiError, messageOf } from "../../../shared/api/error.ts";
import type { Command, Entry } from "../../../shared/model/entry.ts";
import type { Receipt } from "../../../shared/model/session.ts";
import { nodeApi } from "../../app/api.svelte.ts";
import { namesUnder, recall, remember } from "../../ui/storage.ts";

/** A message older than this waits for the user instead of going out by itself. */
const FRESH_MS = 600_000;
/** A receipt can overtake its entry. Some commands leave no entry at all. */
const ENTRY_WAIT_MS = 1500;
/** Between tries of a request that got no answer. */
const AGAIN_MS = 2000;

export interface Message {
  /** The node sends nothing twice for one key, so posting it again is always safe. */
  key: string;
  text: string;
  at: number;
  retriedAt?: number;
  state: "waiting" | "posting" | "accepted" | "failed";
  problem?: string;
  /** The last try got no answer. */
  offline?: boolean;
  /** Its entry is in the chat. */
  arrived?: boolean;
}

const isFresh = ({ at, retriedAt = at }: Message): boolean => Date.now() - retriedAt < FRESH_MS;

/** CLIs change white space, and both entries and previews may be cut short. */
export function sameMessage(text: string, echo: string): boolean {
  const [a = "", b = ""] = [text, echo].map((each) => each.slice(0, 2000).replace(/[\s…\p{Cc}]/gu, ""));
  const length = Math.min(a.length, b.length, 200);
  return a === b || (length >= 40 && a.slice(0, length) === b.slice(0, length));
}

/** Not `randomUUID`, which a page on plain HTTP lacks. */
export const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

export class Outbox {
  messages = $state<Message[]>([]);
  /** False once the browser has refused to store the draft. */
  stored = $state(true);
  #draft = $state("");
  #posting = false;

  constructor(private readonly session: string) {
    this.#draft = recall(`draft:${session}`, "");
    this.messages = namesUnder(`message:${session}:`)
      .flatMap((name) => recall<Message | null>(name, null) ?? [])
      .sort((a, b) => a.at - b.at)
      .map((message) =>
        message.state === "failed" || isFresh(message)
          ? message
          : { ...message, state: "failed", problem: "The page closed before the hub answered." },
      );
  }

  /** What the chat shows ahead of the transcript. */
  get pending(): Message[] {
    return this.messages.filter(({ state, arrived }) => state !== "failed" && !arrived);
  }

  get draft(): string {
    return this.#draft;
  }

  set draft(text: string) {
    this.#draft = text;
    this.stored = remember(`draft:${this.session}`, text || undefined);
  }

  async commands(): Promise<Command[]> {
    const [node, s] = this.#place;
    return (await nodeApi(node).commands({ s })).commands;
  }

  get failed(): Message[] {
    return this.messages.filter(({ state }) => state === "failed");
  }

  /** Puts text back into the draft, ahead of what is there. */
  restore(text: string): void {
    this.draft = this.draft ? `${text}\n\n${this.draft}` : text;
  }

  sendDraft(): void {
    const at = Math.max(Date.now(), (this.messages.at(-1)?.at ?? 0) + 1);
    const message: Message = { key: newKey(), text: this.draft, at, state: "waiting" };
    this.messages.push(message);
    this.#store(message);
    this.draft = "";
    this.resume();
  }

  retry(message: Message): void {
    Object.assign(message, { state: "waiting", retriedAt: Date.now() });
    this.resume();
  }

  discard({ key }: Message): void {
    remember(`message:${this.session}:${key}`, undefined);
    this.messages = this.messages.filter((message) => message.key !== key);
  }

  /** Takes entries that are new in the chat, so that no message is shown twice. */
  notice(entries: Entry[]): void {
    for (const { kind, text } of entries) {
      const sent = this.pending.find(
        (each) => kind === "user" && each.state !== "waiting" && sameMessage(each.text, text),
      );
      if (sent) sent.arrived = true;
    }
  }

  /** Posts what waits, one message at a time, which keeps them in order. */
  resume(): void {
    const next = this.messages.find(({ state }) => state === "waiting" || state === "posting");
    if (this.#posting || !next) return;
    this.#posting = true;
    void this.#post(next).finally(() => {
      this.#posting = false;
      this.resume();
    });
  }

  get #place(): [node: string, s: string] {
    return this.session.split("/").map(decodeURIComponent) as [string, string];
  }

  async #post(message: Message): Promise<void> {
    const [node, s] = this.#place;
    message.state = "posting";
    this.#store(message);
    try {
      const receipt = await this.#keepTrying(message, () =>
        nodeApi(node).send({ s, text: message.text, key: message.key }),
      );
      message.state = "accepted";
      remember(`message:${this.session}:${message.key}`, undefined);
      if (receipt.state === "delivered") setTimeout(() => this.discard(message), ENTRY_WAIT_MS);
      else this.discard(message);
    } catch (error) {
      this.#fail(message, messageOf(error));
      for (const later of this.messages.filter(({ state }) => state === "waiting"))
        this.#fail(later, "The message before it failed.");
    }
  }

  async #keepTrying(message: Message, send: () => Promise<Receipt>): Promise<Receipt> {
    for (;;) {
      try {
        const receipt = await send();
        // The hub answers for a node that gave no receipt, which may not have the message.
        if (receipt.id === message.key) throw new ApiError(503, "node_unreachable", "Its node gave no receipt.");
        return receipt;
      } catch (error) {
        if (!(error instanceof ApiError && error.code.endsWith("unreachable"))) throw error;
        message.offline = true;
        await new Promise((waited) => setTimeout(waited, AGAIN_MS));
        // A phone that slept may wake up hours later.
        if (!isFresh(message)) throw error;
      }
    }
  }

  #fail(message: Message, problem: string): void {
    Object.assign(message, { state: "failed", problem });
    failures++;
    this.#store(message);
  }

  /** One item for each message, so that two tabs never overwrite each other's. */
  #store(message: Message): void {
    remember(`message:${this.session}:${message.key}`, message);
  }
}

// eslint-disable-next-line svelte/prefer-svelte-reactivity -- filled while views are drawn
const outboxes = new Map<string, Outbox>();
/** Counts failures, so that a view that found no outbox looks again. */
let failures = $state(0);

export function failedMessage(session: string): Message | undefined {
  void failures;
  return outboxes.get(session)?.failed[0];
}

/** Goes on with what an earlier page left unsent, in any session. */
export function resumeAll(): void {
  for (const name of namesUnder("message:")) outboxOf(name.split(":")[1] ?? "").resume();
  failures++;
}

/** It outlives the session's view, so that posting goes on when the user moves to another. */
export function outboxOf(session: string): Outbox {
  const outbox = outboxes.get(session) ?? new Outbox(session);
  outboxes.set(session, outbox);
  return outbox;
}
