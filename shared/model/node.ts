/** A machine, and how the hub stands with it. */
import { z } from "zod";

/** It also names a log file, and comes before the slash in `NODE/NAME`. */
export const NodeName = z
  .string()
  .trim()
  .normalize()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,39}$/u,
    "must be up to 40 letters, digits, dots and dashes, such as gpu-1",
  )
  .refine((name) => !/^(hub|local)$/i.test(name), "cannot be hub or local, which mean the hub and its own machine");

const Room = z.object({ total: z.number(), free: z.number() }).describe("In bytes.");

export const Machine = z.object({
  hostname: z.string().max(300),
  version: z.string().max(100).describe("Of tmuster."),
  system: z.string().max(300).describe("The operating system, Node and tmux."),
  cores: z.number(),
  load: z.number().describe("The average over a minute."),
  memory: Room,
  disk: Room.describe("Of the file system that holds its state folder, in bytes."),
  capabilities: z.array(z.string().max(100)).max(1000).describe("The operations and sockets that it serves."),
});
export type Machine = z.infer<typeof Machine>;

export const NodeInfo = z.object({
  name: z.string(),
  state: z.enum(["connected", "connecting", "disconnected"]),
  since: z.number().describe("When it came to that state, in ms."),
  access: z.enum(["own", "paired", "token"]).describe("The hub's own machine, or how the hub is let in."),
  url: z.string().optional(),
  proxy: z.string().optional().describe("Without any password."),
  problem: z
    .object({ code: z.string(), cause: z.string(), remedy: z.string() })
    .optional()
    .describe("Why it is disconnected. With the codes `wrong_node` and `node_refused` it must be paired again."),
  latencyMs: z.number().optional(),
  machine: Machine.omit({ capabilities: true }).optional().describe("As last heard."),
  lost: z.number().optional().describe("How many of its sessions can be restored, as last heard."),
  lacks: z.array(z.string()).describe("Operations of this hub that the node's version does not serve."),
});
export type NodeInfo = z.infer<typeof NodeInfo>;
