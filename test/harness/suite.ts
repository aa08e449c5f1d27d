/** What the end-to-end suites have in common. */
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { passOf, World, type WorldOptions } from "./world.ts";

export const AGENTS = ["claude", "codex"] as const;

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);

/** Stops all but those with the `kept` ids. Stopping one can make a session of another pane. */
export async function stopSessions(world: World, kept: string[] = []): Promise<void> {
  if (!world.process) await world.startHub();
  for (let left; (left = (await world.api.listSessions()).sessions.find(({ id }) => !kept.includes(id)));)
    await world.api.stop({ s: left.id }).catch(() => undefined);
}

/** One world for a suite. Each test starts with no sessions, and must leave no error in the hub's log. */
export function useWorld(options?: WorldOptions): World {
  const world = new World(passOf(options));
  beforeAll(async () => void (await (await world.start()).startHub()));
  afterEach(async () => {
    await stopSessions(world);
    expect((await world.hub.readLogs({ level: "error" })).records).toEqual([]);
  });
  afterAll(() => world.stop());
  return world;
}

/** For `Step.wait` and `Step.hold`: the model goes on when the test says so. */
export function latch(): Promise<void> & { open(): void } {
  let open = () => {};
  return Object.assign(new Promise<void>((resolve) => (open = resolve)), { open });
}

export const refusal = (status: number, code: string) => expect.objectContaining({ status, code });
