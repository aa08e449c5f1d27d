/** Finds the address at which a hub is likely to reach this node. */
import { networkInterfaces } from "node:os";
import { bracketed } from "../../shared/server/address.ts";

/** 100.64.0.0/10, from which a tailnet's addresses come. */
const TAILNET = /^100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\./;
/** Bridges to this machine's own containers and virtual machines. */
const INWARD = /^(docker|br-|virbr|lxc|lxd|cni|podman|bridge|vmnet)/;

export function addressFor(host: string, port: number): string {
  const own = Object.entries(networkInterfaces())
    .sort(([a], [b]) => Number(INWARD.test(a)) - Number(INWARD.test(b)))
    .flatMap(([, addresses = []]) => addresses.filter(({ family, internal }) => family === "IPv4" && !internal))
    .map(({ address }) => address);
  const anywhere = own.find((address) => TAILNET.test(address)) ?? own[0] ?? "127.0.0.1";
  return `http://${host === "0.0.0.0" || host === "::" ? anywhere : bracketed(host)}:${port}`;
}
