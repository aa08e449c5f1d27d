/** The hub's HTTP server: its own routes, its nodes' routes and the dashboard's files. */
import type { IncomingMessage } from "node:http";
import { serveStatic } from "@hono/node-server/serve-static";
import { hubOperations, hubSockets } from "../shared/api/hub.ts";
import { nodeOperations, nodeSockets } from "../shared/api/node.ts";
import type { Accept, Scope } from "../shared/api/operation.ts";
import { OWN_NODE } from "../shared/model/limits.ts";
import { type App, mount } from "../shared/server/mount.ts";
import { createApp } from "../shared/server/serve.ts";
import { Sockets } from "../shared/server/sockets.ts";
import type { Guard } from "./auth/guard.ts";
import { actorOf, hubHandlers, type HubParts } from "./handlers.ts";
import { acrossNodes } from "./nodes/routes.ts";

export function hubApp(parts: HubParts, guard: Guard, webFolder: string): App {
  const app = createApp(parts.archive.log, (c) =>
    guard.admit(c.env.incoming.headers, c.req.path.startsWith("/api/") ? "read" : "public"),
  );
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
  return app;
}

export function hubSocketServer({ devices, fleet, viewers, archive }: HubParts, guard: Guard): Sockets {
  const sockets = new Sockets(archive.log);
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
      nodes: () => fleet.watchNodes,
      logs: (query) => archive.follow(query),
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
