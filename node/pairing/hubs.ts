/** The hubs that this node lets in, and the codes by which one more may come. Secrets are kept only as hashes. */
import { randomBytes } from "node:crypto";
import { ApiError, CLOSE_SIGNED_OUT } from "../../shared/api/error.ts";
import type { Channel } from "../../shared/api/operation.ts";
import type { Database } from "../../shared/server/database.ts";
import type { Log } from "../../shared/server/log.ts";
import { PAIRING_SECRET_BYTES } from "../../shared/server/pairing.ts";
import { hashOf, newSecret } from "../../shared/server/secrets.ts";

const CODE_MS = 10 * 60_000;
/** Spent ones stay, so that a second use is told what is wrong. */
const KEPT_CODES = 100;
const MAX_HUBS = 100;
const ANOTHER = "Run `tmuster node --pair` on the node for another.";

export class Hubs {
  readonly #sockets = new Map<Channel, string>();

  constructor(
    private readonly db: Database,
    private readonly log: Log,
    private readonly now: () => number = Date.now,
  ) {}

  /** The host names that codes have held, by which hubs may still come. */
  advertised(): string[] {
    return this.db.prepare<[], string>("SELECT name FROM hostNames").pluck().all();
  }

  newCode(hostName: string): { secret: string; expiresAt: number } {
    this.db.prepare("INSERT OR IGNORE INTO hostNames VALUES (?)").run(hostName);
    const [secret, expiresAt] = [randomBytes(PAIRING_SECRET_BYTES).toString("base64url"), this.now() + CODE_MS];
    const { lastInsertRowid } = this.db.prepare("INSERT INTO codes VALUES (?, ?, 0)").run(hashOf(secret), expiresAt);
    this.db.prepare("DELETE FROM codes WHERE rowid <= ?").run(Number(lastInsertRowid) - KEPT_CODES);
    return { secret, expiresAt };
  }

  /** Returns the hub's credential. A secret cannot be guessed, so there is no throttle for a stranger to set off. */
  pair(secret: string, label: string): string {
    const code = this.db
      .prepare<[string], { expiresAt: number; used: number }>("SELECT * FROM codes WHERE hash = ?")
      .get(hashOf(secret));
    if (!code) throw new ApiError(403, "bad_code", `This node does not know that pairing code. ${ANOTHER}`);
    if (code.used) throw new ApiError(410, "code_used", `That pairing code has been used. ${ANOTHER}`);
    if (code.expiresAt < this.now())
      throw new ApiError(410, "code_expired", `That pairing code has expired. ${ANOTHER}`);
    if (this.list().length >= MAX_HUBS)
      throw new ApiError(409, "too_many", `The node has ${MAX_HUBS} hubs. Revoke some with \`tmuster hubs\`.`);
    const [id, credential] = [randomBytes(4).toString("hex"), newSecret()];
    this.db.transaction(() => {
      this.db.prepare("UPDATE codes SET used = 1 WHERE hash = ?").run(hashOf(secret));
      this.db.prepare("INSERT INTO hubs VALUES (?, ?, ?, ?)").run(id, hashOf(credential), label, this.now());
    })();
    this.log.info({ hub: label, id }, "hub paired");
    return credential;
  }

  identify(credential: string): string | undefined {
    return this.db.prepare<[string], string>("SELECT id FROM hubs WHERE hash = ?").pluck().get(hashOf(credential));
  }

  list(): { id: string; label: string; createdAt: number; connected: boolean }[] {
    const connected = new Set(this.#sockets.values());
    return this.db
      .prepare<[], { id: string; label: string; createdAt: number }>("SELECT id, label, createdAt FROM hubs")
      .all()
      .map((hub) => ({ ...hub, connected: connected.has(hub.id) }));
  }

  revoke(id: string): void {
    const hub = this.db.prepare<[string], string>("DELETE FROM hubs WHERE id = ? RETURNING label").pluck().get(id);
    if (hub === undefined) throw new ApiError(404, "no_hub", `No hub ${id} is paired with this node.`);
    this.log.info({ hub, id }, "hub revoked");
    for (const [channel, holder] of this.#sockets) if (holder === id) channel.close(CLOSE_SIGNED_OUT, "Revoked.");
  }

  /** Ties a socket to its hub, which may have been revoked while the socket was opening. */
  hold(id: string, channel: Channel): void {
    if (!this.db.prepare("SELECT 1 FROM hubs WHERE id = ?").get(id)) throw new ApiError(401, "revoked", "Revoked.");
    this.#sockets.set(channel, id);
    channel.onClose(() => this.#sockets.delete(channel));
  }
}
