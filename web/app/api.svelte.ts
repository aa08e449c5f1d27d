/** Calls the hub, by URLs relative to the page so that a proxy's sub-path works. */
import { type Client, createClient, type Transport } from "../../shared/api/client.ts";
import { ApiError } from "../../shared/api/error.ts";
import type { hubOperations } from "../../shared/api/hub.ts";
import type { nodeOperations } from "../../shared/api/node.ts";
import { routes } from "../../shared/api/routes.ts";

/** Well past the longest wait for a send's receipt. Without it, a dead link would hang a call for minutes. */
const TIMEOUT_MS = 90_000;

/** The cookie is HttpOnly, so a browser counts as signed in until the hub says otherwise. */
export const access = $state({ signedOut: false });

export function address(path: string): string {
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- never changed
  return new URL(`.${path}`, document.baseURI).href;
}

const transport: Transport = async (method, path, body) => {
  const headers: HeadersInit = body === undefined ? {} : { "content-type": "application/json" };
  try {
    const reply = await fetch(address(path), { method, body, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (reply.status === 401) access.signedOut = true;
    return { status: reply.status, body: await reply.text() };
  } catch {
    throw new ApiError(0, "unreachable", "The hub cannot be reached.");
  }
};

export const hub = createClient<typeof hubOperations>(routes.hub, transport);

export function nodeApi(node: string): Client<typeof nodeOperations> {
  return createClient<typeof nodeOperations>(routes.node, transport, node);
}
