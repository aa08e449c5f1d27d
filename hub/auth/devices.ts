/** The signed-in browsers, and their open sockets. */
import { randomBytes } from "node:crypto";
import { ApiError, CLOSE_SIGNED_OUT } from "../../shared/api/error.ts";
import type { Device } from "../../shared/api/hub.ts";
import type { Channel } from "../../shared/api/operation.ts";
import type { Database } from "../../shared/server/database.ts";
import { hashOf, newSecret } from "../../shared/server/secrets.ts";

/** A browser that stays away this long must sign in again. */
const UNUSED_MS = 90 * 24 * 3600_000;
const MAX_DEVICES = 200;
/** "Last used" need be no finer than this, which saves a write per request. */
const USE_GRAIN_MS = 60_000;

/** The first match counts. An app on the Home Screen may not call itself Safari. */
const BROWSERS = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari|AppleWebKit/ };
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  macOS: /Macintosh/,
  Windows: /Windows/,
  Linux: /Linux/,
};

function labelOf(userAgent: string): string {
  const [browser, system] = [BROWSERS, SYSTEMS].map(
    (names) => Object.entries(names).find(([, sign]) => sign.test(userAgent))?.[0],
  );
  return `${browser ?? "A program"}${system ? ` on ${system}` : ""}`;
}

export class Devices {
  readonly #sockets = new Map<Channel, string>();

  /** A new auth token signs out every browser that came in under the old one. */
  constructor(
    private readonly db: Database,
    private readonly tokenHash: string,
  ) {
    db.prepare("DELETE FROM devices WHERE tokenHash != ?").run(tokenHash);
  }

  /** Returns the secret for the browser's cookie. */
  add(userAgent: string): string {
    const [secret, now] = [newSecret(), Date.now()];
    for (const { id } of this.list().slice(MAX_DEVICES - 1)) this.revoke(id);
    this.db
      .prepare("INSERT INTO devices VALUES (?, ?, ?, ?, ?, ?)")
      .run(randomBytes(4).toString("hex"), hashOf(secret), this.tokenHash, labelOf(userAgent), now, now);
    return secret;
  }

  identify(secret: string): string | undefined {
    const now = Date.now();
    const device = this.db
      .prepare<[string, number], { id: string; usedAt: number }>(
        "SELECT id, usedAt FROM devices WHERE secretHash = ? AND usedAt > ?",
      )
      .get(hashOf(secret), now - UNUSED_MS);
    if (device && now - device.usedAt > USE_GRAIN_MS)
      this.db.prepare("UPDATE devices SET usedAt = ? WHERE id = ?").run(now, device.id);
    return device?.id;
  }

  list(): Omit<Device, "current" | "push">[] {
    this.db.prepare("DELETE FROM devices WHERE usedAt <= ?").run(Date.now() - UNUSED_MS);
    return this.db.prepare<[], Device>("SELECT id, label, createdAt, usedAt FROM devices ORDER BY usedAt DESC").all();
  }

  revoke(id: string): void {
    if (this.db.prepare("DELETE FROM devices WHERE id = ?").run(id).changes === 0) {
      throw new ApiError(404, "no_device", `There is no signed-in device ${id}.`);
    }
    for (const [channel, device] of this.#sockets) if (device === id) channel.close(CLOSE_SIGNED_OUT, "Signed out.");
  }

  /** Ties a socket to its device, which may have been revoked while the socket was opening. */
  hold(id: string, channel: Channel): void {
    if (!this.db.prepare("SELECT 1 FROM devices WHERE id = ?").get(id))
      throw new ApiError(401, "signed_out", "Signed out.");
    this.#sockets.set(channel, id);
    channel.onClose(() => this.#sockets.delete(channel));
  }
}
