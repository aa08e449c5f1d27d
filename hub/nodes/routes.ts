/** A node's tables as the hub serves them for any node. */
import { type SocketRoute, underNode } from "../../shared/api/operation.ts";

/** `{node}` picks the node, and is no part of the input that the node gets. */
export function acrossNodes<T extends Record<string, SocketRoute>>(table: T, suffix = ""): T {
  const rows = Object.entries(table).map(([name, route]) => [
    name + suffix,
    { ...route, path: underNode(route.path, "{node}") },
  ]);
  return Object.fromEntries(rows) as T;
}
