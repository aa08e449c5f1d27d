/** The one send: a queue for each session, worked off in order, one message at a time. */
import { EventEmitter, once } from "node:events";
import { ApiError, messageOf } from "../../shared/api/error.ts";
import { QUEUED_SENDS } from "../../shared/model/limits.ts";
import type { Receipt, Session } from "../../shared/model/session.ts";
import type { Log } from "../../shared/server/log.ts";
import { isSystem, oneLine } from "../sessions/describe.ts";
import type { Registry } from "../sessions/registry.ts";
import type { PaneWatch } from "../sessions/watch.ts";
import type { Tmux } from "../tmux/tmux.ts";
import { digestOf } from "../transcripts/tail.ts";
import {
  type Delivery,
  deliverToAgent,
  deliverToShell,
  finishInAgent,
  finishInShell,
  type Outcome,
} from "./deliver.ts";
import { type Addressee, AT_PROMPT, type Gate, gate } from "./gate.ts";
import { refuseLongLine } from "./line-mode.ts";
import { CUT_SHORT, detailOf, type Pending, receiptOf, type Send, type SendStore } from "./store.ts";
import { clean } from "./text.ts";

/** A caller waits this long for a final receipt. After that it gets the one that stands. */
const REPLY_MS = 20_000;
/** A screen caught in mid-draw holds a message until the next look, which is not worth telling the caller. */
const REDRAW_MS = 500;
/** A command such as /clear has had its effect by this time after it was typed. */
const COMMAND_EFFECT_MS = 3000;
const COMPACTION_START_MS = 2000;
/** A denial has ended its turn by then. A message that Codex takes meanwhile is also put back in its input box. */
const DENIAL_MS = 1000;

function occupantOf({ agent, sight }: PaneWatch): Addressee {
  const { conversation } = sight.binding;
  return {
    agent,
    pid: sight.process?.pid ?? null,
    conversation: conversation?.link === "exact" ? conversation.id : null,
  };
}

function gateOf(watch: PaneWatch, meantFor: Addressee, text: string): Gate {
  const { adapter } = watch;
  const needsRest =
    adapter?.holdDuringTurn === "commands"
      ? text.startsWith("/") && adapter.isCommand(text)
      : !!adapter?.holdDuringTurn;
  const { process, screen, binding } = watch.sight;
  const exited = watch.record.exitedAt !== undefined || watch.pane.dead;
  const pane = {
    system: isSystem(watch),
    exited,
    ...occupantOf(watch),
    foreground: process?.foreground,
    screen,
    signal: binding.signal,
    needsRest: needsRest || Date.now() - watch.answeredAt < DENIAL_MS,
  };
  return gate(pane, meantFor);
}

export function describeSends(store: SendStore, session: string): Session["sends"] {
  return store.pending(session).map((send) => ({ ...receiptOf(send), preview: oneLine(send.start) }));
}

export class Courier {
  readonly #working = new Set<PaneWatch>();
  readonly #commandedAt = new WeakMap<PaneWatch, number>();
  readonly #compactedAt = new WeakMap<PaneWatch, number>();
  /** Emits a session's id when one of its sends changes. */
  readonly #changes = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly tmux: Tmux,
    private readonly store: SendStore,
    private readonly registry: Registry,
    private readonly log: Log,
  ) {
    registry.on("opened", (watch) => {
      watch.on("looked", () => this.#work(watch));
    });
    registry.on("listed", (live) => {
      const stranded = store.sessions().flatMap((id) => (live.has(id) ? [] : store.pending(id)));
      for (const send of stranded)
        if (send.state === "queued") this.#set(send, { state: "refused", reason: "The session ended." });
    });
  }

  /** Queues a message, and waits until it is delivered, held or in doubt. */
  async send(watch: PaneWatch, text: string, options: { key?: string; pasted?: boolean } = {}): Promise<Receipt> {
    const id = await this.#admit(watch, text, options);
    const [late, grace] = [AbortSignal.timeout(REPLY_MS), AbortSignal.timeout(REDRAW_MS)];
    for (;;) {
      const receipt = receiptOf(this.get(watch.id, id));
      if (receipt.state === "refused") throw new ApiError(409, "refused", receipt.reason ?? "It was refused.");
      const limit = receipt.reason ? grace : late;
      if (receipt.state !== "queued" || receipt.reason === AT_PROMPT || limit.aborted) return receipt;
      await once(this.#changes, watch.id, { signal: limit }).catch(() => undefined);
    }
  }

  /** Queues a first prompt. If the launch has failed, it is listed as refused, with its text. */
  keep(watch: PaneWatch, prompt: string): void {
    const text = clean(prompt);
    this.store.add({ session: watch.id, ...occupantOf(watch), text, digest: digestOf(text), pasted: 0 }, undefined);
    watch.stir();
  }

  /** The message keeps its place in the queue. */
  async edit(watch: PaneWatch, id: string, typed: string): Promise<Receipt> {
    const text = await this.#checked(watch, typed, this.get(watch.id, id).pasted === 1);
    const send = this.get(watch.id, id);
    if (send.state !== "queued") throw new ApiError(409, "too_late", "That message is no longer waiting.");
    this.store.reword(send, text, digestOf(text));
    this.registry.touch(watch);
    watch.stir();
    return receiptOf(send);
  }

  /** The text as it would be typed. */
  async #checked({ adapter, pane }: PaneWatch, typed: string, pasted: boolean): Promise<string> {
    const text = clean(typed);
    if (text.trim() === "") throw new ApiError(400, "empty", "The message is empty.");
    if (pasted && adapter?.isCommand(text))
      throw new ApiError(
        400,
        "pasted_command",
        `${adapter.label} would run that as a command, which pasted text may not be.`,
      );
    if (!adapter) await refuseLongLine(pane.tty, text, this.tmux.env);
    return text;
  }

  /** Resolves with the send's id, once it is on disk. */
  async #admit(
    watch: PaneWatch,
    typed: string,
    { key, pasted = false }: { key?: string; pasted?: boolean },
  ): Promise<string> {
    const { agent } = watch;
    const cleaned = await this.#checked(watch, typed, pasted);
    await watch.look();

    const digest = digestOf(cleaned);
    const earlier = key === undefined ? undefined : this.store.byKey(watch.id, key);
    if (earlier && earlier.digest !== digest)
      throw new ApiError(409, "key_reused", "That key was used for another message.");
    if (earlier) return earlier.id;
    // An agent that has just started in a shell's pane takes over; one that has just died gives way to nothing.
    const meantFor = { ...occupantOf(watch), ...(agent !== "shell" && { agent }) };
    // A message that follows our own /clear is for the conversation after it.
    const commanded = this.store
      .pending(watch.id)
      .some(({ start, state }) => /queued|sending/.test(state) && watch.adapter?.isCommand(start));
    if (commanded || Date.now() - (this.#commandedAt.get(watch) ?? 0) < COMMAND_EFFECT_MS) meantFor.conversation = null;
    const verdict = gateOf(watch, meantFor, cleaned);
    if (verdict.kind === "refuse") throw new ApiError(409, verdict.code, verdict.reason);
    if (this.store.pending(watch.id).length >= QUEUED_SENDS) {
      throw new ApiError(
        429,
        "queue_full",
        `This session already holds ${QUEUED_SENDS} undelivered messages. Drop some first.`,
      );
    }
    const id = this.store.add({ session: watch.id, ...meantFor, text: cleaned, digest, pasted: Number(pasted) }, key);
    this.registry.touch(watch);
    this.#work(watch);
    watch.stir();
    return id;
  }

  /** What a session leaves undelivered can still be read after its pane has gone. */
  async sessionId(target: string): Promise<string> {
    return this.store.pending(target).length > 0 ? target : (await this.registry.find(target)).id;
  }

  undelivered(session: string): ReturnType<typeof detailOf>[] {
    return this.store.pending(session).map(({ id }) => detailOf(this.get(session, id)));
  }

  get(session: string, id: string): Send {
    const send = this.store.get(id) ?? this.store.byKey(session, id);
    if (send?.session !== session) throw new ApiError(404, "no_send", "This session has no such message.");
    return send;
  }

  drop(session: string, id: string): void {
    const send = this.get(session, id);
    if (send.state === "sending" || send.state === "delivered") {
      throw new ApiError(409, "too_late", "That message has already been typed into the pane.");
    }
    if (send.state === "queued") this.#set(send, { state: "refused", reason: "It was cancelled." });
    this.store.dismiss(send);
    this.registry.touch({ id: session });
  }

  #set(
    send: Omit<Send, "text">,
    { state, reason }: Outcome | { state: "sending"; reason?: string },
    sentAt?: number,
  ): void {
    this.store.set(send, state, reason, sentAt);
    if (state !== "queued" && state !== "sending")
      this.log[state === "delivered" ? "info" : "warn"](
        { session: this.registry.nameOf(send.session), id: send.session, send: send.id, reason },
        `message ${state}`,
      );
    this.registry.touch({ id: send.session });
    this.#changes.emit(send.session);
  }

  #heard(watch: PaneWatch, send: Pending, sentAt = send.sentAt ?? Infinity): boolean {
    const times = watch.sight.tail?.heard.filter(({ digest, at }) => digest === send.digest && at >= sentAt) ?? [];
    return times.length > 0 && times.some(({ at }) => at < this.store.nextTwinAt(send));
  }

  /** Runs right after a look, so that the gate sees the pane as it is. */
  #work(watch: PaneWatch): void {
    const pending = this.store.pending(watch.id);
    for (const send of pending) {
      if (send.state === "unconfirmed" && this.#heard(watch, send)) this.#set(send, { state: "delivered" });
    }
    const cutShort = this.store.pending(watch.id).find(({ reason }) => reason === CUT_SHORT);
    if (cutShort && !this.#working.has(watch) && gateOf(watch, cutShort, "").kind !== "refuse")
      void this.#deliver(watch, cutShort);
    let held: Gate | undefined;
    for (const send of pending.filter(({ state }) => state === "queued")) {
      const own = this.#working.has(watch)
        ? this.#behind(pending)
        : (this.#compaction(watch) ?? gateOf(watch, send, send.start));
      // A command can wait for longer than a message would, and nothing overtakes it.
      const verdict: Gate = own.kind === "open" ? (held ?? own) : own;
      if (verdict.kind === "hold") held ??= verdict;
      if (verdict.kind === "refuse") this.#set(send, { state: "refused", reason: verdict.reason });
      else if (verdict.kind === "open") void this.#deliver(watch, send);
      else if (verdict.reason !== (send.reason ?? "")) this.#set(send, { state: "queued", reason: verdict.reason });
    }
  }

  /** A message that meets a compaction can end up in the summary, and get no turn of its own. */
  #compaction(watch: PaneWatch): Gate | undefined {
    const at = this.#compactedAt.get(watch);
    if (at && (Date.now() - at < COMPACTION_START_MS || watch.standing.status === "working"))
      return { kind: "hold", reason: "Waiting for the compaction to end." };
    this.#compactedAt.delete(watch);
    return undefined;
  }

  /** Behind a message that is under way. Only if that one has paused is there a reason to give. */
  #behind(pending: Pending[]): Gate {
    return { kind: "hold", reason: pending.find(({ state }) => state === "sending")?.reason ?? "" };
  }

  async #deliver(watch: PaneWatch, send: Pending): Promise<void> {
    this.#working.add(watch);
    const cutShort = send.reason === CUT_SHORT;
    const sentAt = (cutShort && send.sentAt) || Date.now();
    const [toAgent, toShell] = cutShort ? [finishInAgent, finishInShell] : [deliverToAgent, deliverToShell];
    try {
      const delivery: Delivery = {
        tmux: this.tmux,
        watch,
        id: send.id,
        sentAt,
        text: this.get(watch.id, send.id).text ?? "",
        pasted: send.pasted === 1,
        heard: () => this.#heard(watch, send, sentAt),
        paused: (reason) => this.#set(send, { state: "sending", reason }),
      };
      this.#set(send, { state: "sending" }, sentAt);
      const { adapter } = watch;
      const outcome = await (adapter ? toAgent(adapter, delivery) : toShell(delivery)).catch(
        (error: unknown): Outcome => ({ state: "unconfirmed", reason: messageOf(error) }),
      );
      if (adapter?.isCommand(delivery.text)) this.#commandedAt.set(watch, Date.now());
      if (adapter && delivery.text.split(/\s/)[0] === `/${adapter.compactCommand}`) {
        this.#compactedAt.set(watch, Date.now());
        setTimeout(() => watch.stir(), COMPACTION_START_MS).unref();
      }
      this.#set(send, outcome);
    } catch (err) {
      this.log.error({ err }, "cannot record a send");
    } finally {
      this.#working.delete(watch);
      watch.stir();
    }
  }
}
