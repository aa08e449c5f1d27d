/** Typed clients for the operation tables. Needs only each method and path, so a browser loads no schemas. */
import type { z } from "zod";
import { ApiError } from "./error.ts";
import { type Operations, type Output, type Route, underNode } from "./operation.ts";

/** Makes one request. `path` starts with a slash; a reply's `body` is its text. */
export type Transport = (method: string, path: string, body?: string) => Promise<{ status: number; body: string }>;

type Call<Input, Result> = Record<never, never> extends Input ? (input?: Input) => Result : (input: Input) => Result;

/** An image is fetched by its URL: see `urlOf`. */
export type Client<T extends Operations> = {
  [K in keyof T as T[K]["output"] extends "image" ? never : K]: Call<z.input<T[K]["input"]>, Promise<Output<T[K]>>>;
};

type Fields = Record<string, unknown>;

function fill(template: string, input: Fields, node?: string): { path: string; rest: Fields } {
  const route = node === undefined ? template : underNode(template, encodeURIComponent(node));
  const path = route.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(String(input[name])));
  const unused = Object.entries(input).filter(([name, value]) => value !== undefined && !route.includes(`{${name}}`));
  return { path, rest: Object.fromEntries(unused) };
}

/** The path and query of a GET or a socket. */
export function urlOf(route: { path: string }, input: Fields, node?: string): string {
  const { path, rest } = fill(route.path, input, node);
  const query = new URLSearchParams(rest as Record<string, string>).toString();
  return query ? `${path}?${query}` : path;
}

export function requestOf(route: Route, input: Fields, node?: string): Route & { body?: string } {
  if (route.method !== "POST") return { method: route.method, path: urlOf(route, input, node) };
  const { path, rest } = fill(route.path, input, node);
  return { method: route.method, path, body: JSON.stringify(rest) };
}

/** Reads a reply, and throws what it holds if that is an error. */
export function readReply(status: number, body: string): unknown {
  let reply: Partial<ReturnType<ApiError["toJSON"]>> | null;
  try {
    reply = JSON.parse(body) as typeof reply;
  } catch {
    throw new ApiError(status, "bad_reply", `Something other than tmuster answered, with status ${status}.`);
  }
  if (status < 400) return reply;
  throw new ApiError(status, reply?.error?.code ?? "bad_reply", reply?.error?.message ?? `Status ${status}.`);
}

export function createClient<T extends Operations>(
  routes: Record<keyof T, Route>,
  transport: Transport,
  node?: string,
): Client<T> {
  const call = async (route: Route, input: Fields = {}): Promise<unknown> => {
    const { method, path, body } = requestOf(route, input, node);
    const reply = await transport(method, path, body);
    return readReply(reply.status, reply.body);
  };
  const calls = Object.entries<Route>(routes).map(([name, route]) => [name, (input?: Fields) => call(route, input)]);
  return Object.fromEntries(calls) as Client<T>;
}
