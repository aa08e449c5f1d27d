/** The key with which the hub signs its pushes. Every subscription is tied to it, so it is made once and kept. */
import { generateKeyPairSync } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { ApiError } from "../../shared/api/error.ts";
import { writeSecretFile } from "../../shared/server/secrets.ts";

const VapidKey = z.object({ publicKey: z.base64url().length(87), privateKey: z.base64url().length(43) });
export type VapidKey = z.infer<typeof VapidKey>;

/** An uncompressed P-256 point, with which the key's DER form ends. */
const POINT_BYTES = 65;

export function storedKey(stateFolder: string): VapidKey {
  const path = join(stateFolder, "push-key.json");
  if (!existsSync(path)) {
    const pair = generateKeyPairSync("ec", { namedCurve: "P-256" });
    const publicKey = pair.publicKey.export({ type: "spki", format: "der" }).subarray(-POINT_BYTES);
    const privateKey = pair.privateKey.export({ format: "jwk" }).d;
    writeSecretFile(path, JSON.stringify({ publicKey: publicKey.toString("base64url"), privateKey }));
  }
  try {
    return VapidKey.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    throw new ApiError(500, "bad_push_key", `Cannot read ${path}. Delete it, and turn notifications on again.`);
  }
}

/** Whom a push service may contact. Apple refuses `localhost`, and a missing subject. */
export function subjectOf(publicUrls: URL[]): string {
  const named = publicUrls.find(({ protocol, hostname }) => protocol === "https:" && hostname !== "localhost");
  return named?.origin ?? "mailto:tmuster@example.com";
}
