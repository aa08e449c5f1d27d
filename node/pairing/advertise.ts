/** Finds the address at which a hub is likely to reach this node. */
import { lookup } from "node:dns/promises";
import { networkInterfaces } from "node:os";
import { bracketed } from "../../shared/server/address.ts";
import { readTailnet, servedPorts, type TailnetSettings } from "../../shared/server/tailnet.ts";

/** 100.64.0.0/10, from which a tailnet's addresses come. It tells where Tailscale's CLI is not on the PATH. */
const TAILNET = /^100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\./;
/** Bridges to this machine's own containers and virtual machines. */
const INWARD = /^(docker|br-|virbr|lxc|lxd|cni|podman|bridge|vmnet)/;

const isEverywhere = (host: string): boolean => host === "0.0.0.0" || host === "::";

/** Only if a peer that connects there arrives at this node. */
async function onTailnet(settings: TailnetSettings, host: string, port: number): Promise<string | undefined> {
  const { address, userspace } = await readTailnet(settings);
  if (!address) return undefined;
  const [bound, served] = await Promise.all([lookup(host).catch(() => ({ address: host })), servedPorts(settings)]);
  const hears = (at: string): boolean => bound.address === at || isEverywhere(bound.address);
  // A userspace tailscaled hands what comes in to 127.0.0.1, on the same port.
  const direct = !served.has(port) && hears(userspace ? "127.0.0.1" : address);
  const forwards = (to: string): boolean =>
    hears("127.0.0.1") && [`127.0.0.1:${port}`, `localhost:${port}`].includes(to);
  const outer = direct ? port : [...served].find(([, to]) => forwards(to))?.[0];
  return outer ? `${bracketed(address)}:${outer}` : undefined;
}

function likeliestInterface(): string {
  const own = Object.entries(networkInterfaces())
    .sort(([a], [b]) => Number(INWARD.test(a)) - Number(INWARD.test(b)))
    .flatMap(([, addresses = []]) => addresses.filter(({ family, internal }) => family === "IPv4" && !internal))
    .map(({ address }) => address);
  return own.find((address) => TAILNET.test(address)) ?? own[0] ?? "127.0.0.1";
}

export async function addressFor(settings: TailnetSettings, host: string, port: number): Promise<string> {
  const tailnet = await onTailnet(settings, host, port);
  return `http://${tailnet ?? `${isEverywhere(host) ? likeliestInterface() : bracketed(host)}:${port}`}`;
}
