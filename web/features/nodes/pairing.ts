/** What the page needs to know of pairing. */
import type { NodeInfo } from "../../../shared/model/node.ts";

/** A checksum, the node's identity and the secret come first. */
const HEAD_BYTES = 4 + 16 + 16;

export const isUnpaired = ({ problem }: NodeInfo): boolean =>
  problem?.code === "wrong_node" || problem?.code === "node_refused";

/** The address in a code, for the user to check. The hub judges the rest of it. */
export function addressIn(typed: string): string | undefined {
  const text = /tmuster1(?::|%3A)([\w-]*)/i.exec(typed.replace(/\s+/g, ""))?.[1] ?? "";
  try {
    return new URL(atob(text.replaceAll("-", "+").replaceAll("_", "/")).slice(HEAD_BYTES)).href.replace(/\/$/, "");
  } catch {
    return undefined;
  }
}
