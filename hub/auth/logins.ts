/** Decides who may sign a browser in: whoever has a login link's code, or the auth token. */
import { ApiError } from "../../shared/api/error.ts";
import { hashOf, newSecret } from "../../shared/server/secrets.ts";

const CODE_MS = 3600_000;
const MAX_CODES = 100;
const FAILURES = 5;
const FAILURE_MS = 60_000;
const MAX_ADDRESSES = 10_000;

function dropOldest(map: Map<string, unknown>, max: number): void {
  if (map.size > max) map.delete(map.keys().next().value ?? "");
}

export class Logins {
  /** When each expires, by hash. */
  readonly #codes = new Map<string, number>();
  readonly #failures = new Map<string, number[]>();

  constructor(
    private readonly tokenHash: string,
    private readonly now: () => number = Date.now,
  ) {}

  newCode(): { code: string; expiresAt: number } {
    const [code, expiresAt] = [newSecret(), this.now() + CODE_MS];
    dropOldest(this.#codes.set(hashOf(code), expiresAt), MAX_CODES);
    return { code, expiresAt };
  }

  /** Throws unless the secret is good. */
  redeem(secret: string, address: string): void {
    const [hash, now] = [hashOf(secret), this.now()];
    // A code cannot be guessed, so it passes the throttle. Behind a proxy all callers share one address,
    // and a stranger's guesses must not lock the owner out.
    if ((this.#codes.get(hash) ?? 0) > now && this.#codes.delete(hash)) return;
    const failures = (this.#failures.get(address) ?? []).filter((at) => now - at < FAILURE_MS);
    if (failures.length >= FAILURES) {
      throw new ApiError(
        429,
        "throttled",
        "Too many failed sign-ins. Wait a minute, or run `tmuster login` for a link.",
      );
    }
    if (hash === this.tokenHash) return;
    dropOldest(this.#failures.set(address, [...failures, now]), MAX_ADDRESSES);
    throw new ApiError(
      401,
      "bad_login",
      "That link is used or expired, or the token is wrong. Run `tmuster login` for a new link.",
    );
  }
}
