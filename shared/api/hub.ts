/** What the hub serves beside its nodes' routes. */
import { z } from "zod";
import { Change } from "../model/frames.ts";
import { BROADCAST_SESSIONS } from "../model/limits.ts";
import { Receipt } from "../model/session.ts";
import { nodeOperations, Nothing, SessionList } from "./node.ts";
import type { Operations, SocketRoutes } from "./operation.ts";

export const Choice = z
  .enum(["prompt", "done", "error", "exited"])
  .describe("A kind of notification. `error` takes in usage limits.");
export type Choice = z.infer<typeof Choice>;

export const PushState = z.object({
  on: z.boolean(),
  choices: z.array(Choice),
  failure: z.object({ at: z.number(), message: z.string() }).optional().describe("Set if the last push failed."),
});
export type PushState = z.infer<typeof PushState>;

const key = (bytes: number): z.ZodString =>
  z.string().regex(new RegExp(`^[\\w-]{${Math.ceil((bytes * 4) / 3)}}={0,2}$`), `is not ${bytes} bytes in base64url`);

/** As a browser's `PushSubscription` turns into JSON. */
export const Subscription = z.object({
  endpoint: z.string().max(4096),
  keys: z.object({ p256dh: key(65), auth: key(16) }),
});
export type Subscription = z.infer<typeof Subscription>;

/** What a push holds. */
export interface Notice {
  title: string;
  body: string;
  /** A notice takes the place of an earlier one with the same tag. A session's is `NODE/ID`. */
  tag: string;
  /** The view that a tap opens, from its `#` on. */
  link: string;
}

/** To `/ws/events`: the session that the user is looking at. It holds until the next, or the socket's end. */
export const ViewingFrame = z.object({
  type: z.literal("viewing"),
  session: z.object({ node: z.string(), id: z.string() }).nullable(),
});
export type ViewingFrame = z.infer<typeof ViewingFrame>;

export const Device = z.object({
  id: z.string(),
  label: z.string().describe("Browser and system, from its user agent."),
  createdAt: z.number(),
  usedAt: z.number(),
  current: z.boolean(),
  push: PushState,
});
export type Device = z.infer<typeof Device>;

const Addressee = z.object({ node: z.string().default("local"), s: z.string().describe("A name or an id.") });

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
  pushKey: {
    method: "GET",
    path: "/api/push/key",
    summary: "Get the public key with which a browser subscribes to pushes",
    scope: "owner",
    input: Nothing,
    output: z.object({ key: z.string() }),
  },
  subscribe: {
    method: "POST",
    path: "/api/push",
    summary: "Turn this browser's notifications on, in place of any earlier subscription",
    scope: "owner",
    input: Subscription,
    output: PushState,
  },
  unsubscribe: {
    method: "DELETE",
    path: "/api/push",
    summary: "Turn this browser's notifications off",
    scope: "owner",
    input: Nothing,
    output: PushState,
  },
  choosePushes: {
    method: "POST",
    path: "/api/push/choices",
    summary: "Choose what this browser is notified of",
    scope: "owner",
    input: z.object({ choices: z.array(Choice) }),
    output: PushState,
  },
  testPush: {
    method: "POST",
    path: "/api/devices/{id}/test-push",
    summary: "Send a device a test notification, and wait until its push service has taken it",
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
  broadcast: {
    method: "POST",
    path: "/api/broadcast",
    summary: "Send one message to several agents, and say how it went for each",
    scope: "control",
    input: nodeOperations.send.input.omit({ s: true }).extend({
      targets: z.array(Addressee).min(1, "is empty").max(BROADCAST_SESSIONS, `names more than ${BROADCAST_SESSIONS}`),
    }),
    output: z.object({ results: z.array(Addressee.extend(Receipt.partial({ id: true }).shape)) }),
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
    summary: "The fleet's sessions: a `snapshot`, then each `session` and `removed`. Takes `viewing`",
    scope: "read",
    input: Nothing,
  },
} as const satisfies SocketRoutes;
