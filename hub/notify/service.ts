/** Encrypts and signs one push, and hands it to the device's push service. */
import { createHash } from "node:crypto";
import { ApiError } from "../../shared/api/error.ts";
import type { Notice, Subscription } from "../../shared/api/hub.ts";
import { refusalOf } from "./endpoint.ts";
import { storedKey, subjectOf } from "./vapid.ts";

const SEND_MS = 10_000;
/** How long the service holds a push for a device that is off. */
const TTL_SECONDS = 6 * 3600;
/** A signature is good for 12 hours. Apple asks that it be renewed at most hourly. */
const SIGNATURE_MS = 6 * 3600_000;

export interface PushSettings {
  stateFolder: string;
  publicUrls: URL[];
  /** Push services that the owner allows beside the known ones. */
  pushOrigins: string[];
}

export interface Failure {
  /** Holds no endpoint or key. */
  message: string;
  /** The subscription will never work again. */
  gone?: boolean;
  /** It may work later: after this many ms, if the service says so, or else 0. */
  retryAfter?: number;
}

async function failureOf(reply: Response): Promise<Failure | undefined> {
  const body = reply.body?.getReader();
  const start = reply.ok ? undefined : ((await body?.read())?.value as Uint8Array | undefined);
  await body?.cancel();
  if (reply.ok) return undefined;
  if (reply.status === 404 || reply.status === 410)
    return { gone: true, message: "The push service has ended this subscription. Turn notifications on again." };
  // Apple names its reason in one word. Any more of a reply could repeat the endpoint.
  const reason = /"reason":\s*"([A-Za-z]{1,30})"/.exec(new TextDecoder().decode(start))?.[1];
  const passing = reply.status === 429 || reply.status >= 500;
  return {
    message: `The push service answered with status ${reply.status}${reason ? ` (${reason})` : ""}.`,
    retryAfter: passing ? Number(reply.headers.get("retry-after")) * 1000 || 0 : undefined,
  };
}

/** The error's own message is left out, since it can hold the endpoint. */
function describeError(error: unknown): string {
  if (error instanceof ApiError) return error.message;
  const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
  if (name === "TimeoutError") return `The push service did not answer within ${SEND_MS / 1000} seconds.`;
  return `The hub cannot reach the push service (${cause?.code ?? name}).`;
}

export class PushService {
  readonly #signatures = new Map<string, string>();
  #signaturesSince = 0;

  constructor(private readonly settings: PushSettings) {}

  publicKey(): string {
    return storedKey(this.settings.stateFolder).publicKey;
  }

  refusalOf(endpoint: string): string | undefined {
    return refusalOf(endpoint, this.settings.pushOrigins);
  }

  async send({ endpoint, keys }: Subscription, notice: Notice): Promise<Failure | undefined> {
    // The owner may have withdrawn an origin since the device subscribed.
    const refusal = this.refusalOf(endpoint);
    if (refusal) return { message: refusal };
    const { encrypt } = await import("web-push");
    try {
      // The library's own sender limits neither the whole time nor the size of a reply.
      const reply = await fetch(endpoint, {
        method: "POST",
        redirect: "manual",
        signal: AbortSignal.timeout(SEND_MS),
        headers: {
          authorization: await this.#signature(new URL(endpoint).origin),
          "content-encoding": "aes128gcm",
          "content-type": "application/octet-stream",
          ttl: `${TTL_SECONDS}`,
          // A dozing phone holds back anything less, while the agent waits.
          urgency: "high",
          // A held push gives way to the session's next. Apple decodes this, so it must be whole base64url.
          topic: createHash("sha256").update(notice.tag).digest("base64url").slice(0, 32),
        },
        body: encrypt(keys.p256dh, keys.auth, JSON.stringify(notice), "aes128gcm").cipherText,
      });
      return await failureOf(reply);
    } catch (error) {
      return { message: describeError(error), retryAfter: 0 };
    }
  }

  async #signature(audience: string): Promise<string> {
    const { getVapidHeaders } = await import("web-push");
    const { publicKey, privateKey } = storedKey(this.settings.stateFolder);
    if (Date.now() - this.#signaturesSince > SIGNATURE_MS) {
      this.#signatures.clear();
      this.#signaturesSince = Date.now();
    }
    const name = `${publicKey} ${audience}`;
    const signature =
      this.#signatures.get(name) ??
      getVapidHeaders(audience, subjectOf(this.settings.publicUrls), publicKey, privateKey, "aes128gcm").Authorization;
    this.#signatures.set(name, signature);
    return signature;
  }
}
