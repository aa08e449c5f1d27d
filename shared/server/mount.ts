/** Serves an operation table over HTTP. */
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { HttpBindings } from "@hono/node-server";
import type { Context, Hono } from "hono";
import { ApiError } from "../api/error.ts";
import type { Handlers, Image, Operation, Operations, Scope } from "../api/operation.ts";
import { REQUEST_BYTES } from "../model/limits.ts";
import { parseInput } from "./input.ts";

export type App = Hono<{ Bindings: HttpBindings }>;
export type Exchange = Context<{ Bindings: HttpBindings }>;

/** Smaller replies fit a few packets anyway. */
const GZIP_BYTES = 8 * 1024;

async function readBody({ env: { incoming } }: Exchange): Promise<object> {
  const tooLarge = (): ApiError =>
    new ApiError(413, "too_large", `The request is larger than ${REQUEST_BYTES >> 20} MB.`);
  if (Number(incoming.headers["content-length"]) > REQUEST_BYTES) throw tooLarge();
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > REQUEST_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  let body: unknown;
  try {
    body = JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)) || "{}");
  } catch {
    throw new ApiError(400, "bad_json", "The request's body is not valid JSON.");
  }
  if (typeof body === "object" && body !== null && !Array.isArray(body)) return body;
  throw new ApiError(400, "bad_json", "The request's body must be a JSON object.");
}

/** A handler that gives the very same object again says that nothing in it has changed. */
const gzipped = new WeakMap<object, Buffer<ArrayBuffer>>();

async function reply(c: Exchange, operation: Operation, output: object): Promise<Response> {
  if (operation.output === "image") {
    const { type, bytes } = output as Image;
    return c.body(bytes as Uint8Array<ArrayBuffer>, 200, { "content-type": type });
  }
  const headers = { "content-type": "application/json" };
  const takesGzip = c.req.header("accept-encoding")?.includes("gzip");
  let packed = takesGzip ? gzipped.get(output) : undefined;
  if (!packed) {
    const json = JSON.stringify(output);
    if (json.length < GZIP_BYTES || !takesGzip) return c.body(json, 200, headers);
    gzipped.set(output, (packed = await promisify(gzip)(json, { level: 1 })));
  }
  return c.body(packed, 200, { ...headers, "content-encoding": "gzip" });
}

/** `enter` checks the caller before anything else is read, and gives the handlers and their context. */
export function mount<T extends Operations, C>(
  app: App,
  table: T,
  enter: (c: Exchange, scope: Scope) => { handlers: Handlers<T, C>; context: C },
): void {
  for (const [name, operation] of Object.entries(table)) {
    app.on(operation.method, operation.path.replace(/\{(\w+)\}/g, ":$1"), async (c) => {
      const { handlers, context } = enter(c, operation.scope);
      const rest = operation.method === "POST" ? await readBody(c) : c.req.query();
      const input = parseInput(operation.input, { ...rest, ...c.req.param() });
      const handler = handlers[name] as (input: unknown, context: C) => object | Promise<object>;
      return reply(c, operation, await handler(input, context));
    });
  }
}
