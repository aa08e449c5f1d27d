/** Reads the address in a pairing code, for the user to check. The hub judges the rest of it. */

/** A checksum, the node's identity and the secret come first. */
const HEAD_BYTES = 4 + 16 + 16;

export function addressIn(typed: string): string | undefined {
  const text = /tmuster1(?::|%3A)([\w-]*)/i.exec(typed.replace(/\s+/g, ""))?.[1] ?? "";
  try {
    return new URL(atob(text.replaceAll("-", "+").replaceAll("_", "/")).slice(HEAD_BYTES)).href.replace(/\/$/, "");
  } catch {
    return undefined;
  }
}
