/** What the hub serves beside its nodes' routes. */
import { z } from "zod";
import { Change } from "../model/frames.ts";
import { Nothing, SessionList } from "./node.ts";
import type { Operations, SocketRoutes } from "./operation.ts";

export const Device = z.object({
  id: z.string(),
  label: z.string().describe("Browser and system, from its user agent."),
  createdAt: z.number(),
  usedAt: z.number(),
  current: z.boolean(),
});
export type Device = z.infer<typeof Device>;

export const hubOperations = {
  health: {
    method: "GET",
    path: "/api/health",
    summary: "Prove that the hub is reachable, and nothing more",
    scope: "public",
    input: Nothing,
    output: z.object({ status: z.literal("ok") }),
  },
  openapi: {
    method: "GET",
    path: "/api/openapi.json",
    summary: "Describe this API",
    scope: "read",
    input: Nothing,
    output: z.looseObject({}),
  },
  login: {
    method: "POST",
    path: "/api/login",
    summary: "Trade a login link's code, or the auth token, for this browser's cookie",
    scope: "public",
    input: z.object({ secret: z.string().trim().min(1, "is empty").max(1000) }),
    output: Nothing,
  },
  logout: {
    method: "POST",
    path: "/api/logout",
    summary: "Sign this browser out",
    scope: "read",
    input: Nothing,
    output: Nothing,
  },
  loginLink: {
    method: "POST",
    path: "/api/login-links",
    summary: "Make a single-use login link",
    scope: "owner",
    input: Nothing,
    output: z.object({ url: z.string(), code: z.string(), expiresAt: z.number() }),
  },
  listDevices: {
    method: "GET",
    path: "/api/devices",
    summary: "List the signed-in browsers",
    scope: "owner",
    input: Nothing,
    output: z.object({ devices: z.array(Device) }),
  },
  revokeDevice: {
    method: "DELETE",
    path: "/api/devices/{id}",
    summary: "Sign a browser out, and close its sockets",
    scope: "owner",
    input: z.object({ id: z.string() }),
    output: Nothing,
  },
  listNodes: {
    method: "GET",
    path: "/api/nodes",
    summary: "List the nodes",
    scope: "read",
    input: Nothing,
    output: z.object({
      nodes: z.array(z.object({ name: z.string(), state: z.enum(["connected", "connecting"]) })),
    }),
  },
  listFleet: {
    method: "GET",
    path: "/api/sessions",
    summary: "List the sessions of every node",
    scope: "read",
    input: Nothing,
    output: SessionList,
  },
  listEvents: {
    method: "GET",
    path: "/api/events",
    summary: "Read the fleet's stored changes in order, a page at a time",
    scope: "read",
    input: z.object({ after: z.coerce.number<number>().int().min(0).default(0) }),
    output: z.object({ events: z.array(z.object({ seq: z.number(), at: z.number(), change: Change })) }),
  },
} as const satisfies Operations;

export const hubSockets = {
  events: {
    path: "/ws/events",
    summary: "The fleet's sessions: a `snapshot`, then each `session` and `removed`",
    scope: "read",
    input: Nothing,
  },
} as const satisfies SocketRoutes;
