/** Sends through a hub to two nodes in rounds, with one fault in each, and then takes stock. */
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { OutboxRecord } from "../../shared/model/log.ts";
import { Remote } from "../../test/harness/remote.ts";
import { until, World } from "../../test/harness/world.ts";
import { Random } from "../bench/inputs/random.ts";
import { DECK, FAULTS, type Kind, type Site } from "./faults.ts";
import { Lane, type Receiver } from "./lane.ts";
import { Link } from "./link.ts";
import { judgeLog, judgeSends, type Sent } from "./verdict.ts";

/** How long after a send has left the fault may strike: about as long as that send takes. */
const STRIKE_MS: Record<Receiver, number> = { cat: 20, claude: 150 };

export interface Plan {
  seed: string;
  sends: number;
  faults: number;
  /** The longest freeze or cut. */
  outageMs: number;
  /** Whether a real Claude Code is among the receivers. */
  claude: boolean;
}

export interface Result {
  sent: (Sent & { arrived: boolean })[];
  repeats: number;
  records: number;
  broken: string[];
}

async function heldBy({ url, token }: Remote): Promise<OutboxRecord[]> {
  const held: OutboxRecord[] = [];
  for (;;) {
    const reply = await fetch(`${url}/api/logs?after=${held.at(-1)?.cursor ?? ""}`, {
      headers: { authorization: `Bearer ${token}`, connection: "close" },
    });
    const { records } = (await reply.json()) as { records: OutboxRecord[] };
    if (records.length === 0) return held;
    held.push(...records);
  }
}

export class Soak {
  readonly #world = new World({ remote: false });
  readonly #machines = { north: new Remote(), south: new Remote() };
  readonly #sites: Site[] = [];
  readonly #lanes: Lane[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly note: (line: string) => void,
  ) {}

  async run(): Promise<Result> {
    await this.#start();
    const { seed, sends, faults } = this.plan;
    const random = new Random(seed);
    let deck: Kind[] = [];
    for (let round = 0; round < faults; round++) {
      if (deck.length === 0) deck = random.shuffle(DECK);
      const count = Math.floor((sends * (round + 1)) / faults) - Math.floor((sends * round) / faults);
      for (const kind of deck.splice(0, 1)) await this.#round(random, kind, count);
    }
    return this.#takeStock();
  }

  async stop(): Promise<void> {
    for (const { link } of this.#sites) link.stop();
    await Promise.all([this.#world, ...Object.values(this.#machines)].map((machine) => machine.stop()));
  }

  async #start(): Promise<void> {
    const world = await (await this.#world.start()).startHub();
    for (const [name, machine] of Object.entries(this.#machines)) {
      await (await machine.start()).startNode();
      const site = { name, machine, link: await new Link(Number(new URL(machine.url).port)).start() };
      this.#sites.push(site);
      await world.hub.addNode({ name, code: await machine.code("--advertise", site.link.url) });
      const receivers: Receiver[] = this.plan.claude && name === "north" ? ["cat", "cat", "claude"] : ["cat", "cat"];
      this.#lanes.push(...receivers.map((receiver, at) => new Lane(world, site, receiver, `${name}${at}-${receiver}`)));
    }
    for (const lane of this.#lanes) await lane.start();
  }

  /** All is drawn before anything runs, so that timing cannot change what a seed means. */
  async #round(random: Random, kind: Kind, count: number): Promise<void> {
    const messages = Array.from({ length: count }, () => ({
      lane: random.pick(this.#lanes),
      words: random.prose(random.size(5, 300)),
    }));
    const trigger = random.pick(messages);
    const { site, receiver, name } = trigger.lane;
    const [delay, ms] = [random.between(0, STRIKE_MS[receiver]), random.between(100, this.plan.outageMs)];
    const strike = async (): Promise<void> => {
      await sleep(delay);
      this.note(`${kind}, ${delay} ms into a send to ${name}${kind.startsWith("kill") ? "" : `, for ${ms} ms`}`);
      await FAULTS[kind](this.#world, site, ms);
    };
    const work = async (lane: Lane): Promise<void> => {
      for (const message of messages.filter((one) => one.lane === lane))
        await Promise.all([lane.send(message.words), message === trigger && strike()]);
    };
    await Promise.all(this.#lanes.map(work));
    // The next fault must meet sends that are under way.
    for (const { name: node } of this.#sites) await this.#world.nodeIs(node, ({ state }) => state === "connected");
  }

  async #takeStock(): Promise<Result> {
    const result: Result = { sent: [], repeats: 0, records: 0, broken: [] };
    for (const lane of this.#lanes) {
      const { sent, arrived } = await lane.outcome();
      result.sent.push(...sent.map((one) => ({ ...one, arrived: arrived.includes(one.text) })));
      result.repeats += lane.repeats;
      result.broken.push(...judgeSends(sent, arrived));
    }
    for (const { name, machine } of this.#sites) {
      const held = await heldBy(machine);
      const archived = (): OutboxRecord[] =>
        readFileSync(`${this.#world.env.TMUSTER_STATE_DIR}/logs/nodes/${name}.jsonl`, "utf8")
          .split("\n")
          .flatMap((line) => (line ? (JSON.parse(line) as OutboxRecord) : []));
      await until(() => archived().some(({ cursor }) => cursor === held.at(-1)?.cursor)).catch(() => undefined);
      result.records += held.length;
      result.broken.push(...judgeLog(held, archived()));
    }
    const { records: errors } = await this.#world.hub.readLogs({ level: "error" });
    result.broken.push(...errors.map((record) => `an error was logged: ${JSON.stringify(record)}`));
    return result;
  }
}
