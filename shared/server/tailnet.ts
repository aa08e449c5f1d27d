/** Asks this machine's Tailscale what it knows. Nothing here sends a packet to a peer. */
import { readFileSync } from "node:fs";
import { isIPv4 } from "node:net";
import { join } from "node:path";
import { z } from "zod";
import type { Peer, Tailnet } from "../model/tailnet.ts";
import { type Environment, findProgram, run } from "./programs.ts";

const MAC_APP = "/Applications/Tailscale.app/Contents/MacOS";
const QUOTED_CHARACTERS = 200;

/** Tailscale says that its format may change, so one odd field or peer does not cost the rest. */
const Text = z.string().catch("");
const Addresses = z.array(z.string()).catch([]);
const Flag = z.boolean().catch(false);
const Device = z.object({
  ID: Text,
  HostName: Text,
  DNSName: Text,
  OS: Text,
  TailscaleIPs: Addresses,
  Online: Flag,
  ShareeNode: Flag,
});
const Status = z.object({
  BackendState: z.string(),
  TUN: z.boolean().catch(true),
  TailscaleIPs: Addresses,
  Peer: z.record(z.string(), Device.nullable().catch(null)).catch({}),
});
const Served = z
  .object({ TCP: z.record(z.string(), z.object({ TCPForward: Text, TerminateTLS: Text })) })
  .catch({ TCP: {} });

const NOT_RUNNING: Record<string, string> = {
  NeedsLogin: "This machine is not signed in to a tailnet. Run tailscale/join.sh.",
  NeedsMachineAuth: "This machine waits for approval in the tailnet's admin console.",
  Stopped: "Tailscale is turned off. Run tailscale/join.sh.",
};

export interface TailnetSettings {
  stateFolder: string;
  env: Environment;
}

export interface TailnetStatus extends Omit<Tailnet, "peers"> {
  /** This machine's. */
  address?: string;
  userspace?: boolean;
  /** `hosts` is each way to write a peer in a URL. */
  peers: (Peer & { hosts: string[] })[];
}

/** tailscale/join.sh leaves this beside the socket of the userspace tailscaled that it starts. */
export function ownProxy({ stateFolder }: TailnetSettings): string | undefined {
  try {
    return readFileSync(join(stateFolder, "tailscale/proxy"), "utf8").trim() || undefined;
  } catch {
    return undefined;
  }
}

const findTailscale = ({ env }: TailnetSettings): string | undefined =>
  findProgram("tailscale", env.PATH) ?? findProgram("Tailscale", MAC_APP);

function ask(program: string, settings: TailnetSettings, ...question: string[]): Promise<string> {
  const socket = ownProxy(settings) ? [`--socket=${join(settings.stateFolder, "tailscale/tailscaled.sock")}`] : [];
  // Without a terminal, the Mac app would open its window instead.
  return run(program, [...socket, ...question, "--json"], { ...settings.env, TAILSCALE_BE_CLI: "1" });
}

/** An IP address works with MagicDNS off, and a node on 0.0.0.0 hears only IPv4. */
const bestOf = (addresses: string[]): string | undefined => addresses.find(isIPv4) ?? addresses[0];

function peersOf(status: z.infer<typeof Status>): TailnetStatus["peers"] {
  const peers = Object.entries(status.Peer).flatMap(([key, device]) => {
    const address = device && bestOf(device.TailscaleIPs);
    // A sharee is a stranger's device, listed only because it may connect to this one.
    if (!address || device.ShareeNode) return [];
    const fullName = device.DNSName.toLowerCase().replace(/\.$/, "");
    const [label = ""] = fullName.split(".");
    const hosts = [...device.TailscaleIPs, fullName, label].filter(Boolean);
    const name = label || device.HostName || address;
    return { id: device.ID || key, name, address, os: device.OS, online: device.Online, hosts };
  });
  return peers.sort((a, b) => Number(b.online) - Number(a.online) || a.name.localeCompare(b.name));
}

export async function readTailnet(settings: TailnetSettings): Promise<TailnetStatus> {
  const program = findTailscale(settings);
  if (!program) return { state: "absent", peers: [] };
  const stopped = (problem: string): TailnetStatus => ({ state: "stopped", problem, peers: [] });
  let printed = "";
  let status: z.infer<typeof Status>;
  try {
    printed = await ask(program, settings, "status");
    status = Status.parse(JSON.parse(printed));
  } catch (error) {
    const { killed, stderr, stdout } = error as { killed?: boolean; stderr?: string; stdout?: string };
    const words = (stderr || stdout || printed).trim().split("\n")[0]?.slice(0, QUOTED_CHARACTERS);
    const cause = killed ? "did not answer in time" : `gave no status${words ? ` (${words})` : ""}`;
    return stopped(`Tailscale ${cause}. Run tailscale/join.sh.`);
  }
  if (status.BackendState !== "Running")
    return stopped(NOT_RUNNING[status.BackendState] ?? `Tailscale is not running yet (${status.BackendState}).`);
  const [userspace, proxy] = [!status.TUN, ownProxy(settings)];
  const problem =
    userspace && !proxy
      ? "Tailscale runs in userspace mode, so a peer is reached only through its SOCKS5 or HTTP proxy. Give that proxy when you add one."
      : undefined;
  return { state: "running", problem, proxy, userspace, address: bestOf(status.TailscaleIPs), peers: peersOf(status) };
}

/** The tailnet ports that `tailscale serve` has taken. One that it passes on as plain TCP has its `HOST:PORT`. */
export async function servedPorts(settings: TailnetSettings): Promise<Map<number, string>> {
  const program = findTailscale(settings);
  const printed = program ? ask(program, settings, "serve", "status") : Promise.resolve("");
  const { TCP } = Served.parse(await printed.then((text): unknown => JSON.parse(text)).catch(() => undefined));
  return new Map(Object.entries(TCP).map(([port, to]) => [Number(port), to.TerminateTLS ? "" : to.TCPForward]));
}
