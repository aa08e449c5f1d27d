/** A pairing code, and the proof that a node is the one that a code or an earlier meeting named. */
import { createHash, createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import { ApiError } from "../api/error.ts";

const PREFIX = "tmuster1:";
const IDENTITY_BYTES = 16;
export const PAIRING_SECRET_BYTES = 16;
const CHECK_BYTES = 4;

export interface Pairing {
  identity: string;
  secret: string;
  url: string;
}

export interface Proof {
  key: string;
  signature: string;
}

const digest = (bytes: Buffer, length: number): Buffer =>
  createHash("sha256").update(bytes).digest().subarray(0, length);
const fromText = (text: string): Buffer => Buffer.from(text, "base64url");
const challenge = (nonce: string): Buffer => Buffer.from(`tmuster identity ${nonce}`);

export function writeCode({ identity, secret, url }: Pairing): string {
  const body = Buffer.concat([fromText(identity), fromText(secret), Buffer.from(url)]);
  return PREFIX + Buffer.concat([digest(body, CHECK_BYTES), body]).toString("base64url");
}

function checked(text: string): Buffer | undefined {
  const bytes = fromText(text);
  const body = bytes.subarray(CHECK_BYTES);
  const whole =
    bytes.toString("base64url") === text && digest(body, CHECK_BYTES).equals(bytes.subarray(0, CHECK_BYTES));
  return whole ? body : undefined;
}

/** Takes the code or its link, also among other text or broken over lines. */
export function readCode(typed: string): Pairing {
  const words = /tmuster1(?::|%3A)([\w\s-]*)/i
    .exec(typed.replace(new RegExp([...PREFIX].join("\\s*")), PREFIX))?.[1]
    ?.split(/\s+/);
  if (!words)
    throw new ApiError(400, "bad_code", `A pairing code starts with ${PREFIX} and comes from \`tmuster node --pair\`.`);
  // Only the check tells where a code ends that has more text after it.
  const body = words.map((_, last) => checked(words.slice(0, last + 1).join(""))).find(Boolean);
  if (!body)
    throw new ApiError(400, "bad_code", "That pairing code is mistyped or cut short. Copy its whole line again.");
  const end = IDENTITY_BYTES + PAIRING_SECRET_BYTES;
  return {
    identity: body.toString("base64url", 0, IDENTITY_BYTES),
    secret: body.toString("base64url", IDENTITY_BYTES, end),
    url: body.toString("utf8", end),
  };
}

/** `privateKey` is Ed25519. */
export function prove(privateKey: KeyObject, nonce: string): Proof {
  const key = createPublicKey(privateKey).export({ format: "jwk" }).x ?? "";
  return { key, signature: sign(null, challenge(nonce), privateKey).toString("base64url") };
}

/** The identity that has signed the nonce, if any has. */
export function provenIdentity({ key, signature }: Proof, nonce: string): string | undefined {
  if (fromText(key).length !== 32) return undefined;
  const publicKey = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: key } });
  const signed = verify(null, challenge(nonce), publicKey, fromText(signature));
  return signed ? digest(fromText(key), IDENTITY_BYTES).toString("base64url") : undefined;
}
