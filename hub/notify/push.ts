/** Sends each notification to the devices that chose its kind. */
import { ECDH } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "../../shared/api/error.ts";
import type { Choice, Notice, Subscription } from "../../shared/api/hub.ts";
import type { Log } from "../../shared/server/log.ts";
import type { Devices } from "../auth/devices.ts";
import { TEST_NOTICE } from "./notice.ts";
import type { Failure, PushService } from "./service.ts";
import type { Subscriptions } from "./subscriptions.ts";

/** Per device, behind the one push that is on its way. */
const WAITING_PUSHES = 100;
/** Long enough for a laptop to find its network again. */
const RETRY_MS = [1000, 10_000, 60_000];
const LONGEST_WAIT_MS = 300_000;

export class Push {
  /** By device, then by tag: a session's newer notice takes the place of one that still waits. */
  readonly #waiting = new Map<string, Map<string, Notice>>();

  constructor(
    private readonly devices: Devices,
    readonly subscriptions: Subscriptions,
    readonly service: PushService,
    private readonly log: Log,
  ) {}

  subscribe(device: string, subscription: Subscription): void {
    const refusal = this.service.refusalOf(subscription.endpoint);
    if (refusal) throw new ApiError(400, "foreign_endpoint", refusal);
    try {
      ECDH.convertKey(subscription.keys.p256dh, "prime256v1", "base64url");
    } catch {
      throw new ApiError(400, "invalid", "keys.p256dh is not a P-256 public key.");
    }
    this.subscriptions.start(device, subscription);
  }

  async test(device: string): Promise<void> {
    if (!this.devices.list().some(({ id }) => id === device))
      throw new ApiError(404, "no_device", `There is no signed-in device ${device}.`);
    if (!this.subscriptions.of(device))
      throw new ApiError(409, "push_off", "Notifications are off on that device. Turn them on in its Settings.");
    const failure = await this.#send(device, TEST_NOTICE);
    if (failure) throw new ApiError(502, "push_failed", failure.message);
  }

  broadcast(choice: Choice, notice: Notice): void {
    for (const { id } of this.devices.list()) {
      const { on, choices } = this.subscriptions.stateOf(id);
      if (on && choices.includes(choice)) this.#enqueue(id, notice);
    }
  }

  #enqueue(device: string, notice: Notice): void {
    const waiting = this.#waiting.get(device);
    if (waiting) {
      waiting.set(notice.tag, notice);
      const [oldest = ""] = waiting.keys();
      if (waiting.size > WAITING_PUSHES) waiting.delete(oldest);
    } else {
      this.#drain(device, new Map([[notice.tag, notice]])).catch((err: unknown) =>
        this.log.error({ err }, "cannot send a push"),
      );
    }
  }

  async #drain(device: string, waiting: Map<string, Notice>): Promise<void> {
    this.#waiting.set(device, waiting);
    try {
      for (const [tag, notice] of waiting) {
        waiting.delete(tag);
        let failure = await this.#send(device, notice);
        for (const pause of RETRY_MS) {
          if (failure?.retryAfter === undefined) break;
          await sleep(Math.min(Math.max(pause, failure.retryAfter), LONGEST_WAIT_MS));
          failure = waiting.has(tag) ? undefined : await this.#send(device, notice);
        }
      }
    } finally {
      this.#waiting.delete(device);
    }
  }

  async #send(device: string, notice: Notice): Promise<Failure | undefined> {
    const subscription = this.subscriptions.of(device);
    if (!subscription) return undefined;
    const failure = await this.service.send(subscription, notice);
    this.subscriptions.recordOutcome(subscription.endpoint, failure);
    if (failure) this.log.info({ device, cause: failure.message }, "a push failed");
    return failure;
  }
}
