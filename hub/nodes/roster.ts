/** The nodes that the user has added: meeting one, changing its address, pairing again, revoking and forgetting. */
import { hostname } from "node:os";
import { doorOperations } from "../../shared/api/door.ts";
import { ApiError, invalid } from "../../shared/api/error.ts";
import type { Meeting } from "../../shared/api/hub.ts";
import { nodeOperations } from "../../shared/api/node.ts";
import { Machine, type NodeInfo, NodeName } from "../../shared/model/node.ts";
import { nodeAddress, proxyAddress } from "../../shared/server/address.ts";
import type { Database } from "../../shared/server/database.ts";
import { firstFree } from "../../shared/server/names.ts";
import { readCode } from "../../shared/server/pairing.ts";
import type { Archive } from "../logs/archive.ts";
import { checkReply } from "./checked.ts";
import type { Fleet } from "./fleet.ts";
import { Line, type Whereabouts } from "./line.ts";
import type { Member } from "./member.ts";
import type { Peers } from "./peers.ts";
import { call, remoteNode } from "./remote.ts";

const MAX_NODES = 200;

const NOT_THERE = /^(node_unreachable|wrong_node|not_a_node|foreign_host)$/;

type Entry = Required<Whereabouts> & { name: string };

async function briefly<T>(to: Whereabouts, job: (line: Line) => Promise<T>): Promise<T> {
  const line = new Line(to);
  return job(line).finally(() => line.hangUp());
}

export class Roster {
  constructor(
    private readonly db: Database,
    private readonly fleet: Fleet,
    private readonly archive: Archive,
    private readonly peers: Peers,
  ) {
    for (const entry of this.#entries()) this.#join(entry);
  }

  async add(name: string | undefined, meeting: Meeting): Promise<NodeInfo> {
    if (!meeting.code && !meeting.url) throw invalid("Give a pairing code, or a url and a token.");
    if (!meeting.code && !meeting.token) throw invalid("A url needs the node's token. Or give a pairing code.");
    if (this.#entries().length >= MAX_NODES)
      throw new ApiError(409, "too_many", `A hub holds up to ${MAX_NODES} nodes.`);
    if (meeting.code) this.#refuseTwin(readCode(meeting.code).identity, undefined);
    if (name) this.#refuseTakenName(name);
    const { to, machine } = await this.#meet(meeting, undefined);
    const entry = { ...to, name: name ?? this.#freeName(machine.hostname) };
    this.#refuseTakenName(entry.name);
    return this.#keep(entry, "node added");
  }

  /** With a code or a token it may be another machine. An address alone must lead to the same one. */
  async edit(name: string, meeting: Meeting): Promise<NodeInfo> {
    const before = this.#entry(name);
    // The known address may be a tunnel, of which the code knows nothing. A failure there spends no code.
    const { to } = await this.#meet({ ...meeting, url: meeting.url || before.url }, before).catch((error: ApiError) => {
      if (meeting.url || !meeting.code || !NOT_THERE.test(error.code)) throw error;
      return this.#meet(meeting, before);
    });
    // It may have been forgotten meanwhile.
    this.#entry(name);
    const info = await this.#keep({ ...to, name: before.name }, "node changed");
    this.#erase();
    // The new pairing takes the place of the old, which may be revoked already.
    if (before.access === "paired" && to.identity === before.identity && to.credential !== before.credential)
      await briefly({ ...to, credential: before.credential }, (line) => call(line, doorOperations.unpair, {})).catch(
        () => undefined,
      );
    return info;
  }

  retry(name: string): Promise<NodeInfo> {
    const member = this.fleet.member(name);
    member.retry();
    return member.settled();
  }

  /** The node stays listed, to be paired again or forgotten. */
  async revoke(name: string): Promise<NodeInfo> {
    const entry = this.#entry(name);
    if (entry.access === "token")
      throw new ApiError(
        409,
        "not_paired",
        `${name} was added with its own token. Change TMUSTER_NODE_TOKEN there to end that.`,
      );
    await briefly(entry, (line) => call(line, doorOperations.unpair, {})).catch((error: ApiError) => {
      if (error.code === "node_refused") return;
      const remedy = "To revoke it on the node itself, run `tmuster hubs` there.";
      throw new ApiError(error.status, error.code, `The credential may still be good. ${error.message} ${remedy}`);
    });
    this.archive.log.info({ node: entry.name }, "node revoked");
    return this.#join(entry).settled();
  }

  /** Asks nothing of the node, so it works when that is gone for good. Its log stays. */
  forget(name: string): void {
    const entry = this.#entry(name);
    this.db.prepare("DELETE FROM nodes WHERE name = ?").run(entry.name);
    this.#erase();
    this.fleet.remove(entry.name);
    this.archive.log.info({ node: entry.name }, "node forgotten");
  }

  async #meet(
    { code, url, token, proxy }: Meeting,
    before: Entry | undefined,
  ): Promise<{ to: Required<Whereabouts>; machine: Machine }> {
    if (code && token) throw invalid("Give a pairing code or a token, not both.");
    const pairing = code ? readCode(code) : undefined;
    const to: Whereabouts = {
      url: nodeAddress(url || pairing?.url || before?.url || ""),
      proxy: proxy === undefined ? (before?.proxy ?? null) : proxy ? proxyAddress(proxy) : null,
      identity: token ? undefined : (pairing ?? before)?.identity,
      credential: pairing ? undefined : (token ?? before?.credential),
      access: pairing ? "paired" : token ? "token" : (before?.access ?? "token"),
    };
    if (proxy === undefined && to.url !== before?.url) to.proxy ??= (await this.peers.proxyFor(to.url)) ?? null;
    return briefly(to, async (line) => {
      if (pairing) {
        // Before the code is spent.
        this.#refuseTwin(pairing.identity, before?.name);
        const reply = await call(line, doorOperations.pair, { secret: pairing.secret, hub: hostname() });
        to.credential = checkReply(doorOperations.pair.output, reply).credential;
      }
      const machine = checkReply(Machine, await call(line, nodeOperations.machine, {}));
      return { to: { ...to, identity: line.identity ?? "", credential: to.credential ?? "" }, machine };
    });
  }

  #keep(entry: Entry, news: string): Promise<NodeInfo> {
    this.#refuseTwin(entry.identity, entry.name);
    this.db
      .prepare("INSERT OR REPLACE INTO nodes VALUES (@name, @url, @proxy, @identity, @credential, @access)")
      .run(entry);
    this.archive.log.info({ node: entry.name, url: entry.url }, news);
    return this.#join(entry).settled();
  }

  #join(entry: Entry): Member {
    const { name, url, access, credential } = entry;
    const line = new Line(entry);
    this.archive.secrets.add(credential);
    const proxy = entry.proxy?.replace(/\/\/.*@/, "//");
    return this.fleet.add(name, { access, url, proxy, api: remoteNode(line), hangUp: () => line.hangUp() });
  }

  /** A deleted credential would stay in the write-ahead log. */
  #erase(): void {
    this.db.pragma("wal_checkpoint(TRUNCATE)");
  }

  #entries(): Entry[] {
    return this.db.prepare<[], Entry>("SELECT * FROM nodes ORDER BY name").all();
  }

  #entry(typed: string): Entry {
    const { name } = this.fleet.member(typed).info;
    const entry = this.#entries().find((one) => one.name === name);
    if (!entry) throw new ApiError(409, "own_node", `${name} is the hub's own machine.`);
    return entry;
  }

  #refuseTwin(identity: string, name: string | undefined): void {
    const twin = this.#entries().find((one) => one.identity === identity && one.name !== name);
    if (twin)
      throw new ApiError(
        409,
        "known_node",
        `That node is in the fleet already, as ${twin.name}. Pair it again there, or with \`tmuster nodes edit ${twin.name}\`. A cloned machine needs a state folder of its own.`,
      );
  }

  /** As with host names, case does not count. */
  #isTaken(name: string): boolean {
    return this.#entries().some((one) => one.name.toLowerCase() === name.toLowerCase());
  }

  #refuseTakenName(name: string): void {
    if (this.#isTaken(name))
      throw new ApiError(
        409,
        "name_taken",
        `There is already a node named ${name}. Choose another name, or pair that one again.`,
      );
  }

  #freeName(host: string): string {
    const stem = NodeName.safeParse(host.split(".")[0]?.slice(0, 36)).data ?? "node";
    return firstFree(stem, (name) => this.#isTaken(name));
  }
}
