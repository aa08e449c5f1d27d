/** Keeps the hub connected to one node: its heartbeat, its outbox, and trying again. */
import { EventEmitter, once } from "node:events";
import { ApiError, messageOf } from "../../shared/api/error.ts";
import { CAPABILITIES, type NodeApi } from "../../shared/api/node.ts";
import { OutboxFrame } from "../../shared/model/frames.ts";
import { Machine, type NodeInfo } from "../../shared/model/node.ts";
import { checked, checkReply } from "./checked.ts";
import { badReply, Problem } from "./problems.ts";

const BEAT_MS = 5000;
/** A node that takes longer over a heartbeat counts as gone, and all that waits for it fails. */
const PATIENCE_MS = 8000;
const RETRY_MS = { first: 250, last: 5000 };
const THE_HUB = { who: "The hub", from: "" };

export interface Reach extends Pick<NodeInfo, "access" | "url" | "proxy"> {
  api: NodeApi;
  /** Fails all that is under way. */
  hangUp(): void;
}

export interface Intake {
  cursors(): { after?: string; logsAfter?: string };
  /** `live` is false for what the hub missed, which comes before the snapshot. */
  take(frame: Exclude<OutboxFrame, { type: "lost" }>, live: boolean): void;
}

function readFrame(data: string | Uint8Array): OutboxFrame | undefined {
  let frame: { type?: unknown } | null;
  try {
    frame = JSON.parse(data.toString()) as typeof frame;
  } catch {
    throw badReply("is not JSON");
  }
  // A newer node may send kinds of frame that this hub has no use for.
  const known = OutboxFrame.options.some(({ shape }) => shape.type.value === frame?.type);
  return known || typeof frame?.type !== "string" ? checkReply(OutboxFrame, frame) : undefined;
}

/** Emits `state` when that or its problem changes, `beat` with each new measure, and `lost` with that count. */
export class Member extends EventEmitter<{ state: []; beat: []; lost: [] }> {
  readonly api: NodeApi;
  info: NodeInfo;
  #capabilities: string[] = [];
  #timer: NodeJS.Timeout | undefined;
  #pause = RETRY_MS.first;
  /** Aborts when this try at being connected is over. */
  #attempt = new AbortController();

  constructor(
    name: string,
    readonly reach: Reach,
    private readonly intake: Intake,
  ) {
    super();
    this.setMaxListeners(0);
    const { access, url, proxy } = reach;
    this.info = { name, state: "connecting", since: Date.now(), access, url, proxy, lacks: [] };
    this.api = checked(name, reach.api, (capability) => this.#require(capability));
    void this.#connect();
  }

  /** Tries now, not at the end of a pause. */
  retry(): void {
    if (this.info.state !== "disconnected") return;
    this.close();
    this.#become({ state: "connecting" });
    void this.#connect();
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#attempt.abort();
    this.reach.hangUp();
  }

  /** Waits while it is connecting. */
  async settled(): Promise<NodeInfo> {
    if (this.info.state === "connecting")
      await once(this, "state", { signal: AbortSignal.timeout(PATIENCE_MS + 1000) }).catch(() => undefined);
    return this.info;
  }

  async #require(capability: string): Promise<void> {
    const { name, state, problem, machine } = await this.settled();
    if (state !== "connected")
      throw new ApiError(
        503,
        "node_unreachable",
        [`${name} is ${state}, so nothing was done.`, problem?.cause, problem?.remedy].join(" ").trim(),
      );
    if (!this.#capabilities.includes(capability))
      throw new ApiError(
        501,
        "unsupported",
        `${name} runs tmuster ${machine?.version}, which lacks ${capability}. Update it there.`,
      );
  }

  async #connect(): Promise<void> {
    const { signal } = (this.#attempt = new AbortController());
    const fail = (error: unknown): void => {
      if (!signal.aborted) this.#fail(error);
    };
    try {
      await this.#beat(signal, fail);
      const accept = await this.reach.api.sockets.outbox(this.intake.cursors());
      signal.throwIfAborted();
      this.info = { ...this.info, lost: undefined };
      accept({
        send: (data) => {
          try {
            if (!signal.aborted) this.#take(readFrame(data));
          } catch (error) {
            fail(error);
          }
        },
        close: (_, reason = "") => fail(new Problem(503, "node_unreachable", reason, "The hub is trying again.")),
        onMessage: () => undefined,
        onClose: (listener) => signal.addEventListener("abort", listener),
      });
    } catch (error) {
      fail(error);
    }
  }

  #take(frame: OutboxFrame | undefined): void {
    if (frame?.type === "lost") {
      this.info = { ...this.info, lost: frame.count || undefined };
      this.emit("lost");
    } else if (frame) this.intake.take(frame, this.info.state === "connected");
    if (frame?.type === "snapshot") this.#become({ state: "connected" });
  }

  async #beat(signal: AbortSignal, fail: (error: unknown) => void): Promise<void> {
    const start = performance.now();
    const silent = (): void =>
      fail(
        new Problem(
          503,
          "node_unreachable",
          `It has not answered for ${PATIENCE_MS / 1000} seconds.`,
          "Check that the machine is awake, on the network, and not overloaded.",
        ),
      );
    this.#timer = setTimeout(silent, PATIENCE_MS);
    const reply = await this.reach.api.operations.machine({}, THE_HUB);
    signal.throwIfAborted();
    const { capabilities, ...machine } = checkReply(Machine, reply);
    this.#capabilities = capabilities;
    const lacks = CAPABILITIES.filter((name) => !capabilities.includes(name));
    this.info = { ...this.info, machine, lacks, latencyMs: Math.round((performance.now() - start) * 10) / 10 };
    this.emit("beat");
    // A link that has held for a round earns a quick retry; one that breaks at once each time does not.
    if (this.info.state === "connected") this.#pause = RETRY_MS.first;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#beat(signal, fail).catch(fail), BEAT_MS);
  }

  #fail(error: unknown): void {
    this.close();
    const problem =
      error instanceof Problem
        ? {
            code: error.code,
            cause: error.why,
            remedy: error.code === "node_lost" ? "The hub is trying again." : error.remedy,
          }
        : { code: "failed", cause: messageOf(error), remedy: "See `tmuster logs`." };
    this.#timer = setTimeout(() => void this.#connect(), this.#pause);
    this.#pause = Math.min(this.#pause * 2, RETRY_MS.last);
    this.#become({ state: "disconnected", problem });
  }

  #become({ state, problem }: Pick<NodeInfo, "state" | "problem">): void {
    const { info } = this;
    if (state === info.state && problem?.cause === info.problem?.cause) return;
    const latencyMs = state === "connected" ? info.latencyMs : undefined;
    this.info = { ...info, state, problem, latencyMs, since: state === info.state ? info.since : Date.now() };
    this.emit("state");
  }
}
