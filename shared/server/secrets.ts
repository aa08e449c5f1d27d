/** Making, keeping and judging secrets. */
import { createHash, randomBytes } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import type { IncomingHttpHeaders } from "node:http";
import { join } from "node:path";

const STRONG_CHARS = 24;
/** Rules out `aaaa…` and `abcabc…`; 24 random hex digits have more in all but one of a million cases. */
const STRONG_DISTINCT_CHARS = 7;

export function newSecret(): string {
  return randomBytes(24).toString("base64url");
}

/** Secrets are stored and compared only as hashes, so neither a file nor the time of a comparison gives one away. */
export function hashOf(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

export function bearerOf({ authorization = "" }: IncomingHttpHeaders): string | undefined {
  return /^bearer +(.+)$/i.exec(authorization)?.[1];
}

export function isStrong(token: string): boolean {
  return token.length >= STRONG_CHARS && new Set(token).size >= STRONG_DISTINCT_CHARS;
}

export function makeStateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  chmodSync(path, 0o700);
}

/** Whole or not at all, and readable by this user only. */
export function writeSecretFile(path: string, content: string): void {
  writeFileSync(`${path}.new`, content, { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

/** Made on first start. */
export function storedToken(stateFolder: string): string {
  const path = join(stateFolder, "auth-token");
  const stored = existsSync(path) && readFileSync(path, "utf8").trim();
  if (stored) return stored;
  const token = newSecret();
  writeSecretFile(path, `${token}\n`);
  return token;
}
