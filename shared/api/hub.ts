/** What the hub serves beside its nodes' routes. */
import { z } from "zod";
import { Change } from "../model/frames.ts";
import { BROADCAST_SESSIONS, MAX_PAGE_ENTRIES, OWN_NODE, PAGE_ENTRIES } from "../model/limits.ts";
import { ArchivedRecord, Level } from "../model/log.ts";
import { NodeInfo, NodeName } from "../model/node.ts";
import { Receipt } from "../model/session.ts";
import { Tailnet } from "../model/tailnet.ts";
import { count, nodeOperations, Nothing, SessionList } from "./node.ts";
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

const Addressee = z.object({ node: z.string().default(OWN_NODE), s: z.string().describe("A name or an id.") });

const typed = (max: number): z.ZodOptional<z.ZodString> => z.string().trim().max(max).optional();

const Meeting = z.object({
  code: typed(2000).describe("A pairing code, or its link."),
  url: typed(300).describe("`devbox`, `devbox:8081` or a URL. With a code, it takes the place of the address in that."),
  token: z
    .string()
    .trim()
    .max(1000)
    .regex(/^[ -~]+$/, "is empty, or holds more than plain ASCII")
    .optional()
    .describe("The node's own token, in place of a code."),
  proxy: typed(500).describe(
    "`socks5://HOST:PORT` or `http://HOST:PORT`. Empty for none. Default: the tailnet's, for a peer.",
  ),
});
export type Meeting = z.infer<typeof Meeting>;

const Named = z.object({ name: z.string() });
const Seq = z.coerce.number<number>().int().min(0).optional();

const LogQuery = z.object({
  source: typed(100).describe("`hub`, or a node's name."),
  level: z
    .string()
    .trim()
    .toLowerCase()
    .overwrite((word) => word.replace(/^warning$/, "warn"))
    .pipe(Level)
    .default("info")
    .describe("The lowest to give."),
  text: typed(500).describe("Words that a record must all hold, in any case."),
  limit: count(MAX_PAGE_ENTRIES).default(PAGE_ENTRIES),
  after: Seq.describe("Gives the records that follow this `seq`, in place of the newest."),
  before: Seq,
});
export type LogQuery = z.infer<typeof LogQuery>;

export const hubOperations = {
  health: {
    method: "GET",
    path: "/api/health",
    summary: "Prove that it is reachable, and nothing more",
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
    output: z.object({ nodes: z.array(NodeInfo) }),
  },
  addNode: {
    method: "POST",
    path: "/api/nodes",
    summary: "Add a node, by a pairing code or by its address and token",
    scope: "owner",
    input: Meeting.extend({ name: NodeName.optional().describe("Default: its host name.") }),
    output: NodeInfo,
  },
  editNode: {
    method: "POST",
    path: "/api/nodes/{name}",
    summary: "Change a node's address or proxy, once the same node answers there; or pair it again",
    scope: "owner",
    input: Meeting.extend(Named.shape),
    output: NodeInfo,
  },
  retryNode: {
    method: "POST",
    path: "/api/nodes/{name}/retry",
    summary: "Try to connect now",
    scope: "control",
    input: Named,
    output: NodeInfo,
  },
  revokeNode: {
    method: "POST",
    path: "/api/nodes/{name}/revoke",
    summary: "Have the node end this hub's credential and close its sockets; it stays listed",
    scope: "owner",
    input: Named,
    output: NodeInfo,
  },
  forgetNode: {
    method: "DELETE",
    path: "/api/nodes/{name}",
    summary: "Take a node off the list, without asking anything of it",
    scope: "owner",
    input: Named,
    output: Nothing,
  },
  diagnoseNode: {
    method: "GET",
    path: "/api/nodes/{name}/diagnostics",
    summary: "Report on a node, without credentials, addresses or home folders",
    scope: "read",
    input: Named,
    output: z.object({ report: z.string() }),
  },
  tailnet: {
    method: "GET",
    path: "/api/tailnet",
    summary: "List the machines on the hub's tailnet, without probing any",
    scope: "owner",
    input: Nothing,
    output: Tailnet,
  },
  readLogs: {
    method: "GET",
    path: "/api/logs",
    summary: "Read the archive of the hub's and the nodes' logs, oldest first",
    scope: "read",
    input: LogQuery,
    output: z.object({ records: z.array(ArchivedRecord) }),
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
    summary: "The fleet's sessions: a `snapshot`, then each `session`, `removed` and `nodes`. Takes `viewing`",
    scope: "read",
    input: Nothing,
  },
  nodes: {
    path: "/ws/nodes",
    summary: "The nodes, again with each new measure of one",
    scope: "read",
    input: Nothing,
  },
  logs: {
    path: "/ws/logs",
    summary: "The archive's newest records that match as a `page`, then `more` as they come",
    scope: "read",
    input: LogQuery.omit({ after: true, before: true }),
  },
} as const satisfies SocketRoutes;
