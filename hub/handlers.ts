/** The hub's own operations. */
import { deleteCookie, setCookie } from "hono/cookie";
import { version } from "../package.json";
import { ApiError } from "../shared/api/error.ts";
import { hubOperations, type PushState } from "../shared/api/hub.ts";
import { nodeOperations } from "../shared/api/node.ts";
import { openapi } from "../shared/api/openapi.ts";
import type { Handlers } from "../shared/api/operation.ts";
import type { Actor } from "../shared/model/prompt.ts";
import type { Exchange } from "../shared/server/mount.ts";
import type { Devices } from "./auth/devices.ts";
import type { Caller } from "./auth/guard.ts";
import type { Logins } from "./auth/logins.ts";
import { broadcast } from "./broadcast.ts";
import type { EventLog } from "./events/log.ts";
import type { Archive } from "./logs/archive.ts";
import { diagnose } from "./nodes/diagnostics.ts";
import type { Fleet } from "./nodes/fleet.ts";
import type { Peers } from "./nodes/peers.ts";
import type { Roster } from "./nodes/roster.ts";
import { acrossNodes } from "./nodes/routes.ts";
import type { Push } from "./notify/push.ts";
import type { Viewers } from "./notify/viewers.ts";

/** The most that browsers allow. The hub's own record of the device decides sooner. */
const COOKIE_SECONDS = 400 * 24 * 3600;

export interface HubParts {
  devices: Devices;
  logins: Logins;
  events: EventLog;
  archive: Archive;
  fleet: Fleet;
  roster: Roster;
  peers: Peers;
  push: Push;
  viewers: Viewers;
  cookieName: string;
  publicUrls: URL[];
  /** Where a browser reaches the hub, ending in a slash. */
  dashboardUrl(): string;
}

export function loginLink({ logins, dashboardUrl }: HubParts): { url: string; code: string; expiresAt: number } {
  const { code, expiresAt } = logins.newCode();
  // A fragment is never sent, so no proxy logs the code.
  return { url: `${dashboardUrl()}#/login/${code}`, code, expiresAt };
}

export function actorOf(devices: Devices, { device }: Caller, c: Exchange): Actor {
  const label = device && devices.list().find(({ id }) => id === device)?.label;
  return { who: label ?? "The CLI or a program", from: c.env.incoming.socket.remoteAddress ?? "" };
}

export function hubHandlers(parts: HubParts): Handlers<typeof hubOperations, { c: Exchange; caller: Caller }> {
  const { devices, logins, events, archive, fleet, roster, push, cookieName } = parts;
  /** Under a proxy's sub-path, the host's other applications must not get the cookie. */
  const cookiePath = (c: Exchange): string =>
    parts.publicUrls.find(({ origin }) => origin === c.req.header("origin"))?.pathname.replace(/(.)\/$/, "$1") ?? "/";
  const changePush = ({ device }: Caller, change: (device: string) => void): PushState => {
    if (!device) throw new ApiError(400, "no_device", "Only a signed-in browser has notifications; a token has none.");
    change(device);
    return push.subscriptions.stateOf(device);
  };
  return {
    health: () => ({ status: "ok" }),
    // The hub's own list comes last, since it takes the place of a node's at the bare path.
    openapi: () => openapi({ ...nodeOperations, ...acrossNodes(nodeOperations, "OnNode"), ...hubOperations }, version),
    login({ secret }, { c, caller }) {
      logins.redeem(secret, c.env.incoming.socket.remoteAddress ?? "");
      if (caller.device) return {};
      const secure = c.req.header("origin")?.startsWith("https:") || c.req.header("x-forwarded-proto") === "https";
      const cookie = devices.add(c.req.header("user-agent") ?? "");
      setCookie(c, cookieName, cookie, {
        path: cookiePath(c),
        httpOnly: true,
        sameSite: "Strict",
        secure,
        maxAge: COOKIE_SECONDS,
      });
      return {};
    },
    logout(_, { c, caller }) {
      if (caller.device) devices.revoke(caller.device);
      deleteCookie(c, cookieName, { path: cookiePath(c) });
      return {};
    },
    loginLink: () => loginLink(parts),
    listDevices: (_, { caller }) => ({
      devices: devices.list().map((device) => ({
        ...device,
        current: device.id === caller.device,
        push: push.subscriptions.stateOf(device.id),
      })),
    }),
    revokeDevice({ id }) {
      devices.revoke(id);
      return {};
    },
    pushKey: () => ({ key: push.service.publicKey() }),
    subscribe: (subscription, { caller }) => changePush(caller, (device) => push.subscribe(device, subscription)),
    unsubscribe: (_, { caller }) => changePush(caller, (device) => push.subscriptions.end(device)),
    choosePushes: ({ choices }, { caller }) =>
      changePush(caller, (device) => push.subscriptions.choose(device, choices)),
    async testPush({ id }) {
      await push.test(id);
      return {};
    },
    listNodes: () => ({ nodes: fleet.nodes() }),
    addNode: ({ name, ...meeting }) => roster.add(name, meeting),
    editNode: ({ name, ...meeting }) => roster.edit(name, meeting),
    retryNode: ({ name }) => roster.retry(name),
    revokeNode: ({ name }) => roster.revoke(name),
    forgetNode({ name }) {
      roster.forget(name);
      return {};
    },
    diagnoseNode: async ({ name }) => ({ report: await diagnose(fleet.member(name).info, archive) }),
    tailnet: () => parts.peers.list(fleet.nodes()),
    readLogs: async (query) => ({ records: await archive.read(query) }),
    listFleet: () => fleet.list(),
    broadcast: (input, { c, caller }) => broadcast(fleet, input, actorOf(devices, caller, c)),
    listEvents: ({ after }) => ({ events: events.after(after) }),
  };
}
