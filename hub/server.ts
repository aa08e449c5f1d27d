/** The hub's HTTP server: its own routes, its nodes' routes and the dashboard's files. */
import { createServer, type IncomingMessage, type Server } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { ApiError } from "../shared/api/error.ts";
import { hubOperations, hubSockets } from "../shared/api/hub.ts";
import { nodeOperations, nodeSockets } from "../shared/api/node.ts";
import type { Accept, Scope } from "../shared/api/operation.ts";
import { asApiError } from "../shared/server/input.ts";
import type { Log } from "../shared/server/log.ts";
import { type App, mount } from "../shared/server/mount.ts";
import { Sockets } from "../shared/server/sockets.ts";
import type { Guard } from "./auth/guard.ts";
import { actorOf, hubHandlers, type HubParts } from "./handlers.ts";
import { acrossNodes } from "./nodes/routes.ts";

/** The node that the bare paths reach. */
export const OWN_NODE = "local";

const HEADERS = {
  // xterm.js and the highlighter set styles inline. No script, image or connection comes from elsewhere.
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self'; " +
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
};

function cacheControl(path: string): string {
  // The names of assets hold a hash of their content.
  return path.startsWith("/assets/")
    ? "public, max-age=31536000, immutable"
    : path.startsWith("/api/")
      ? "no-store"
      : "no-cache";
}

function createApp(parts: HubParts, guard: Guard, webFolder: string, log: Log): App {
  const app: App = new Hono();
  app.use(async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    c.header("cache-control", cacheControl(c.req.path));
    await next();
  });
  const handlers = hubHandlers(parts);
  mount(app, hubOperations, (c, scope) => ({
    handlers,
    context: { c, caller: guard.admit(c.env.incoming.headers, scope) },
  }));
  for (const table of [nodeOperations, acrossNodes(nodeOperations)]) {
    mount(app, table, (c, scope) => {
      const actor = actorOf(parts.devices, guard.admit(c.env.incoming.headers, scope), c);
      return { handlers: parts.fleet.node(c.req.param("node") ?? OWN_NODE).operations, context: actor };
    });
  }
  const files = serveStatic({ root: webFolder, precompressed: true });
  app.get("*", (c, next) => {
    guard.checkSite(c.env.incoming.headers);
    return files(c, next);
  });
  app.notFound((c) => {
    guard.admit(c.env.incoming.headers, c.req.path.startsWith("/api/") ? "read" : "public");
    throw new ApiError(
      404,
      "no_route",
      `There is no ${c.req.method} route at this path. /api/openapi.json lists them all.`,
    );
  });
  app.onError((cause, c) => {
    const error = asApiError(cause, log);
    return c.json(error.toJSON(), error.status as ContentfulStatusCode, { "cache-control": "no-store" });
  });
  return app;
}

function createSockets({ devices, fleet, viewers }: HubParts, guard: Guard, log: Log): Sockets {
  const sockets = new Sockets(log);
  const admit = (request: IncomingMessage, scope: Scope): Accept => {
    const { device } = guard.admit(request.headers, scope);
    return (channel) => device && devices.hold(device, channel);
  };
  sockets.mount(hubSockets, (request, scope) => ({
    admit: admit(request, scope),
    handlers: {
      events: () => (channel) => {
        fleet.follow(channel);
        viewers.hear(channel);
      },
    },
  }));
  for (const table of [nodeSockets, acrossNodes(nodeSockets)]) {
    sockets.mount(table, (request, scope, { node = OWN_NODE }) => ({
      admit: admit(request, scope),
      handlers: fleet.node(node).sockets,
    }));
  }
  return sockets;
}

export function createHubServer(
  parts: HubParts,
  guard: Guard,
  webFolder: string,
  log: Log,
): { server: Server; close(): void } {
  const listener = getRequestListener(createApp(parts, guard, webFolder, log).fetch);
  const sockets = createSockets(parts, guard, log);
  const server = createServer((request, response) => void listener(request, response));
  server.on("upgrade", (request, stream, head) => sockets.upgrade(request, stream, head));
  return {
    server,
    close() {
      sockets.close();
      server.close().closeAllConnections();
    },
  };
}
