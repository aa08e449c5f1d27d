/** What goes wrong, and how each is put right. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Remote } from "../../test/harness/remote.ts";
import type { World } from "../../test/harness/world.ts";
import type { Link } from "./link.ts";

export interface Site {
  name: string;
  machine: Remote;
  link: Link;
}

/** Resolves when it has been put right, about `ms` later. Reconnecting is left to the hub. */
type Fault = (world: World, site: Site, ms: number) => Promise<unknown>;

/** A shorter silence ends in a reset. After a longer one the hub must find out by itself. */
const LONG_SILENCE_MS = 4000;

const swallowing =
  (loss: Parameters<Link["swallow"]>[0]): Fault =>
  async (_, { link }, ms) => {
    link.swallow(loss);
    await sleep(ms);
    if (ms < LONG_SILENCE_MS) link.reset();
    link.mend();
  };

async function killHub(world: World): Promise<void> {
  await world.stopHub("SIGKILL");
  await world.startHub();
}

async function killNode(_: World, { machine }: Site): Promise<void> {
  await machine.stopNode("SIGKILL");
  await machine.startNode();
}

export const FAULTS = {
  "kill the hub": killHub,
  "kill a node": killNode,
  "kill both": (world, site) => Promise.all([killNode(world, site), killHub(world)]),
  async "freeze a node"(_, { machine }, ms) {
    machine.process?.kill("SIGSTOP");
    await sleep(ms);
    machine.process?.kill("SIGCONT");
  },
  async "reset a link"(_, { link }, ms) {
    link.reset();
    await sleep(ms);
    link.mend();
  },
  "swallow a link's replies": swallowing("replies"),
  "swallow all of a link": swallowing("everything"),
} satisfies Record<string, Fault>;

export type Kind = keyof typeof FAULTS;

/** A node's death matters most within a few milliseconds of each send, so it gets more tries. */
export const DECK = [...Object.keys(FAULTS), ...Array<Kind>(3).fill("kill a node")] as Kind[];
