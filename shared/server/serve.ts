/** What the hub's server and a node's have in common: the headers, errors, and the port. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { ApiError } from "../api/error.ts";
import { bracketed } from "./address.ts";
import { asApiError } from "./input.ts";
import type { Log } from "./log.ts";
import type { App, Exchange } from "./mount.ts";
import type { Sockets } from "./sockets.ts";

/** Longer than a hub keeps an idle connection, so that no request meets one that is closing. */
const KEEP_ALIVE_MS = 120_000;

const HEADERS = {
  // xterm.js and the highlighter set styles inline. No script, image or connection comes from elsewhere.
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self'; " +
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
};

export interface Listening {
  /** Where this machine reaches it. */
  url: string;
  port: number;
  close(): void;
}

function cacheControl(path: string): string {
  // The names of assets hold a hash of their content.
  if (path.startsWith("/assets/")) return "public, max-age=31536000, immutable";
  return path.startsWith("/api/") ? "no-store" : "no-cache";
}

/** `admit` checks a caller before it is told that there is no such route. */
export function createApp(log: Log, admit: (c: Exchange) => void): App {
  const app: App = new Hono();
  app.use(async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    c.header("cache-control", cacheControl(c.req.path));
    await next();
  });
  app.notFound((c) => {
    admit(c);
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

export async function listen(app: App, sockets: Sockets, host: string, wanted: number): Promise<Listening> {
  const listener = getRequestListener(app.fetch);
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS },
    (request, response) => void listener(request, response),
  );
  server.on("upgrade", (request, stream, head) => sockets.upgrade(request, stream, head));
  try {
    await once(server.listen(wanted, host), "listening");
  } catch (error) {
    const remedies: Record<string, string> = {
      EADDRINUSE: `Port ${wanted} is taken. Stop what uses it, or choose another with --port (with npm, \`-- --port ${wanted + 10}\`).`,
      EACCES: `This user may not listen on port ${wanted}. Choose one above 1023 with --port.`,
    };
    const remedy = remedies[(error as NodeJS.ErrnoException).code ?? ""];
    throw new Error(remedy ?? `Cannot listen on ${host}. Give --host an address of this machine.`, { cause: error });
  }
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://${host === "0.0.0.0" || host === "::" ? "127.0.0.1" : bracketed(host)}:${port}`,
    port,
    close() {
      sockets.close();
      server.close().closeAllConnections();
    },
  };
}
