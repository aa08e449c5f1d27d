/** The hub's connections to one node. On each, the node proves who it is before any credential goes down it. */
import { once } from "node:events";
import { Agent, type ClientRequestArgs, type IncomingMessage, request } from "node:http";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { readReply, urlOf } from "../../shared/api/client.ts";
import { doorOperations } from "../../shared/api/door.ts";
import { ApiError } from "../../shared/api/error.ts";
import { provenIdentity } from "../../shared/server/pairing.ts";
import { newSecret } from "../../shared/server/secrets.ts";
import { dial } from "./dial.ts";
import { badReply, lost, notANode, Problem, refused, unreachable, wrongNode } from "./problems.ts";

/** A transcript's largest record, as an entry and raw. */
export const REPLY_BYTES = 80 * 1024 * 1024;
const PROOF_BYTES = 4096;
const CONNECT_MS = 8000;
const IDLE_MS = 60_000;

export interface Whereabouts {
  url: string;
  proxy: string | null;
  /** Unknown only at the first meeting by token. */
  identity?: string;
  credential?: string;
  access: "paired" | "token";
}

export interface Asking {
  method: string;
  path: string;
  body?: string;
  headers?: Record<string, string>;
  ms: number;
  bytes: number;
}

export async function readBody(reply: IncomingMessage, limit: number): Promise<Buffer> {
  const tooLarge = (): Problem => {
    reply.destroy();
    return badReply(`is larger than the limit of ${limit < 2 ** 20 ? `${limit >> 10} KB` : `${limit >> 20} MB`}`);
  };
  if (Number(reply.headers["content-length"]) > limit) throw tooLarge();
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of reply as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > limit) throw tooLarge();
    chunks.push(chunk);
  }
  if (reply.headers["content-encoding"] !== "gzip") return Buffer.concat(chunks);
  return promisify(gunzip)(Buffer.concat(chunks), { maxOutputLength: limit }).catch((error: unknown) => {
    throw error instanceof RangeError ? tooLarge() : badReply("is malformed");
  });
}

export class Line extends Agent {
  /** Who has answered. Every later connection must prove the same. */
  identity: string | undefined;
  readonly #open = new Set<Socket>();
  #era = new AbortController();

  constructor(readonly to: Whereabouts) {
    super({ keepAlive: true, maxFreeSockets: 4, timeout: IDLE_MS });
    this.identity = to.identity;
  }

  /** For a request of ours. TLS, where the address asks for it, is below what `node:http` sees. */
  urlFor(path: string): string {
    return this.to.url.replace(/^https/, "http") + path;
  }

  get headers(): Record<string, string> {
    return this.to.credential ? { authorization: `Bearer ${this.to.credential}` } : {};
  }

  override createConnection(_: ClientRequestArgs, done?: (error: Error | null, socket: Duplex) => void): undefined {
    this.#connect().then(
      (socket) => done?.(null, socket),
      (error: unknown) => done?.(unreachable(this.to.url, error), undefined as never),
    );
  }

  /** Fails all that is under way. The line can be used again. */
  hangUp(): void {
    this.#era.abort();
    this.#era = new AbortController();
    for (const socket of this.#open) socket.destroy();
  }

  async ask({ method, path, body, headers, ms, bytes }: Asking): Promise<{ type: string; bytes: Buffer }> {
    const all = { ...headers, ...this.headers, "content-type": "application/json", "accept-encoding": "gzip" };
    const outgoing = request(this.urlFor(path), { agent: this, method, headers: all });
    let timer: NodeJS.Timeout | undefined;
    // Connecting has a limit of its own.
    outgoing.on("socket", () => (timer = setTimeout(() => outgoing.destroy(), ms))).on("error", () => undefined);
    try {
      const [reply] = (await once(outgoing.end(body), "response")) as [IncomingMessage];
      if (reply.statusCode !== 200) throw await this.errorIn(reply);
      return { type: reply.headers["content-type"] ?? "", bytes: await readBody(reply, bytes) };
    } catch (error) {
      throw error instanceof ApiError ? error : lost(this.to.url);
    } finally {
      clearTimeout(timer);
    }
  }

  /** The node's own error, as the hub passes it on. */
  async errorIn(reply: IncomingMessage): Promise<ApiError> {
    const [status, body] = [reply.statusCode ?? 0, await readBody(reply, 16 * PROOF_BYTES)];
    if (status === 401) return refused(this.to.access === "paired");
    try {
      readReply(status, body.toString());
    } catch (error) {
      const { code, message } = error as ApiError;
      if (code !== "bad_reply" && status < 600) return new ApiError(status, `${code}`, `${message}`);
    }
    // A proxy before the node answers so when the node has gone in mid-request.
    return status >= 502 && status <= 504
      ? lost(this.to.url)
      : badReply(`has status ${status}, and is not an error that tmuster knows`);
  }

  async #connect(): Promise<Socket> {
    const [limit, { signal: era }] = [new AbortController(), this.#era];
    const giveUp = (): void => limit.abort();
    const timer = setTimeout(giveUp, CONNECT_MS);
    let socket: Socket | undefined;
    try {
      const opened = (socket = await dial(this.to.url, this.to.proxy, limit.signal));
      this.#open.add(opened.on("close", () => this.#open.delete(opened)));
      era.throwIfAborted();
      const identity = await this.#challenge(opened, limit.signal);
      if ((this.identity ??= identity) !== identity) throw wrongNode(this.to.url);
      return opened;
    } catch (error) {
      socket?.destroy();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  async #challenge(socket: Socket, signal: AbortSignal): Promise<string> {
    const [{ url }, nonce] = [this.to, newSecret()];
    const asking = request(this.urlFor(urlOf(doorOperations.identity, { nonce })), {
      createConnection: () => socket,
      defaultPort: 80,
      headers: { connection: "keep-alive" },
      signal,
    }).on("error", () => undefined);
    const [reply] = (await once(asking.end(), "response").catch((error: NodeJS.ErrnoException) => {
      throw error.code?.startsWith("HPE_") ? notANode(url, "it does not speak HTTP") : error;
    })) as [IncomingMessage];
    const status = reply.statusCode ?? 0;
    if (status >= 502 && status <= 504) throw new Error(`what stands before it gives status ${status}`);
    const body = await readBody(reply, PROOF_BYTES).catch((error: unknown) => {
      if (error instanceof Problem) return "";
      throw error;
    });
    let identity;
    try {
      identity = provenIdentity(doorOperations.identity.output.parse(readReply(status, body.toString())), nonce);
    } catch (error) {
      if (error instanceof ApiError && error.code === "foreign_host")
        throw new Problem(
          502,
          error.code,
          `The node does not answer to the name ${new URL(url).hostname}.`,
          "Start it with --advertise and this address.",
        );
      const hub = error instanceof ApiError && error.code === "unauthorized" && /^Sign in/.test(error.message);
      throw notANode(url, hub ? "it is a hub" : `it gives no proof of identity (status ${status})`);
    }
    if (!identity) throw this.identity ? wrongNode(url) : notANode(url, "its proof of identity is false");
    if (reply.headers.connection === "close")
      throw notANode(url, "it closes each connection, and a proof holds for one only");
    // `node:http` lets go of the socket in a later tick.
    await new Promise(setImmediate);
    return identity;
  }
}
