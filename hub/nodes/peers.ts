/** The hub's tailnet, as a source of nodes. */
import type { NodeInfo } from "../../shared/model/node.ts";
import type { Tailnet } from "../../shared/model/tailnet.ts";
import { hostNameOf } from "../../shared/server/address.ts";
import { ownProxy, readTailnet, type TailnetSettings } from "../../shared/server/tailnet.ts";

const hostOf = (url: string): string => hostNameOf(new URL(url).host);

export class Peers {
  constructor(private readonly settings: TailnetSettings) {}

  async list(nodes: NodeInfo[]): Promise<Tailnet> {
    const { state, problem, proxy, peers } = await readTailnet(this.settings);
    const nodeAt = new Map(nodes.flatMap(({ name, url }) => (url ? [[hostOf(url), name]] : [])));
    const marked = peers.map(({ hosts, ...peer }) => ({
      ...peer,
      node: hosts.map((host) => nodeAt.get(host)).find(Boolean),
    }));
    return { state, problem, proxy, peers: marked };
  }

  /** In userspace mode the machine has no route to a peer. */
  async proxyFor(url: string): Promise<string | undefined> {
    if (!ownProxy(this.settings)) return undefined;
    const { proxy, peers } = await readTailnet(this.settings);
    return peers.some(({ hosts }) => hosts.includes(hostOf(url))) ? proxy : undefined;
  }
}
