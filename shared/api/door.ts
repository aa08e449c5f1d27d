/** What `tmuster node` serves beside the node API: who it is, and whom it lets in. */
import { z } from "zod";
import { hubOperations } from "./hub.ts";
import { Nothing } from "./node.ts";
import type { Operations } from "./operation.ts";

/** Who asked the hub, for the history of answers: an `Actor` as URI-encoded JSON. */
export const ACTOR_HEADER = "x-tmuster-actor";

const Short = z.string().min(1).max(200);

export const doorOperations = {
  health: hubOperations.health,
  openapi: hubOperations.openapi,
  identity: {
    method: "GET",
    path: "/api/identity",
    summary: "Prove which node this is, by signing the caller's nonce",
    scope: "public",
    input: z.object({ nonce: Short }),
    output: z.object({ key: Short, signature: Short }),
  },
  pairingCode: {
    method: "POST",
    path: "/api/pairing-codes",
    summary: "Make a single-use pairing code",
    scope: "owner",
    input: z.object({ advertise: z.string().max(300).optional().describe("The address to put in it.") }),
    output: z.object({ code: z.string(), url: z.string(), expiresAt: z.number() }),
  },
  pair: {
    method: "POST",
    path: "/api/pairing",
    summary: "Trade a pairing code's secret for a credential",
    scope: "public",
    input: z.object({ secret: Short, hub: Short.describe("What to list the hub as.") }),
    output: z.object({ credential: z.string().regex(/^[\w-]{24,200}$/) }),
  },
  unpair: {
    method: "DELETE",
    path: "/api/pairing",
    summary: "Revoke the caller's own credential, and close its sockets",
    scope: "owner",
    input: Nothing,
    output: Nothing,
  },
  listHubs: {
    method: "GET",
    path: "/api/hubs",
    summary: "List the hubs that are paired with this node",
    scope: "owner",
    input: Nothing,
    output: z.object({
      hubs: z.array(z.object({ id: z.string(), label: z.string(), createdAt: z.number(), connected: z.boolean() })),
    }),
  },
  revokeHub: {
    method: "DELETE",
    path: "/api/hubs/{id}",
    summary: "Revoke a hub's credential, and close its sockets",
    scope: "owner",
    input: z.object({ id: z.string() }),
    output: Nothing,
  },
} as const satisfies Operations;
