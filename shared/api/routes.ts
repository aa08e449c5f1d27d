/** The tables without their schemas. The builds replace this module with its value, which keeps zod out of clients. */
import { doorOperations } from "./door.ts";
import { hubOperations, hubSockets } from "./hub.ts";
import { nodeOperations, nodeSockets } from "./node.ts";

function bare<T extends Record<string, { path: string; method?: string }>>(
  table: T,
): { [K in keyof T]: Pick<T[K], "path" | "method"> } {
  const rows = Object.entries(table).map(([name, { method, path }]) => [name, { method, path }]);
  return Object.fromEntries(rows) as T;
}

export const routes = {
  hub: bare(hubOperations),
  node: bare(nodeOperations),
  door: bare(doorOperations),
  hubSockets: bare(hubSockets),
  nodeSockets: bare(nodeSockets),
};
