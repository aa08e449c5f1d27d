/** The tailnet that the hub's machine is on. */
import { z } from "zod";

export const Peer = z.object({
  id: z.string(),
  name: z.string(),
  address: z.string().describe("What to add it by."),
  os: z.string(),
  online: z.boolean().describe("As Tailscale's control server has it. That proves no path to it, and no node on it."),
  node: z.string().optional().describe("The fleet's node at one of its addresses."),
});
export type Peer = z.infer<typeof Peer>;

export const Tailnet = z.object({
  state: z.enum(["absent", "stopped", "running"]),
  problem: z.string().optional().describe("Why the hub cannot use the tailnet, and what to do."),
  proxy: z.string().optional().describe("Of a userspace tailscaled. A peer that is added gets it by default."),
  peers: z.array(Peer).describe("Those that are online first, then by name."),
});
export type Tailnet = z.infer<typeof Tailnet>;
