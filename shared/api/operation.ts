/** What an operation is, and the types that tables of them give to handlers and clients. */
import type { z } from "zod";

/** In rising order: a credential may do all that stands at or before its own scope. */
export const SCOPES = ["public", "read", "control", "owner"] as const;
export type Scope = (typeof SCOPES)[number];

export interface Route {
  method: "GET" | "POST" | "DELETE";
  /** `{name}` parts are filled from the input. The rest of it is the body of a POST, or else the query. */
  path: string;
}

export interface SocketRoute {
  path: string;
  summary: string;
  scope: Scope;
  input: z.ZodObject;
}

export interface Operation extends Route, SocketRoute {
  output: z.ZodType | "image";
}

export interface Image {
  type: string;
  bytes: Uint8Array;
}

export type Operations = Record<string, Operation>;
export type SocketRoutes = Record<string, SocketRoute>;

export type Output<O extends Operation> = O["output"] extends z.ZodType ? z.output<O["output"]> : Image;

/** An implementation of a table. A missing handler does not compile. */
export type Handlers<T extends Operations, Context = void> = {
  [K in keyof T]: (input: z.output<T[K]["input"]>, context: Context) => Output<T[K]> | Promise<Output<T[K]>>;
};

/** One end of an open socket. */
export interface Channel {
  send(data: string | Uint8Array): void;
  close(code?: number, reason?: string): void;
  onMessage(listener: (data: string | Uint8Array) => void): void;
  onClose(listener: () => void): void;
}

/** A socket handler first decides, and may throw to refuse the upgrade. What it returns then gets the socket. */
export type Accept = (channel: Channel) => void;
export type SocketHandlers<T extends SocketRoutes> = {
  [K in keyof T]: (input: z.output<T[K]["input"]>) => Accept | Promise<Accept>;
};

/** Where the hub serves a node's route. */
export function underNode(path: string, node: string): string {
  return path.replace(/^\/(api|ws)/, (root) => `${root}/nodes/${node}`);
}
