import fc from "fast-check";
import { expect, test } from "vitest";
import { gate } from "../sends/gate.ts";
import { type Signals, statusOf } from "./status.ts";

const time = fc.integer({ min: 1, max: 5000 });
const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined });
const signals: fc.Arbitrary<Signals> = fc.record({
  exitedAt: maybe(time).chain((at) => fc.constantFrom(at, undefined, undefined)),
  startedAt: time,
  seenAt: time,
  now: fc.constant(6000),
  signal: maybe(fc.record({ state: fc.constantFrom("busy", "idle", "waiting"), since: time })),
  turn: fc.record({ state: fc.constantFrom("open", "complete", "interrupted", "error", "limit", "none"), at: time }),
  screen: fc.oneof(
    fc.record({ kind: fc.constantFrom("ready", "draft"), busy: fc.boolean(), pieces: fc.constant([]) }),
    fc.record({ kind: fc.constantFrom("dialog", "unknown") }),
  ),
});
const always = (holds: (signals: Signals) => void) =>
  fc.assert(fc.property(signals, holds), { seed: 1, numRuns: 2000 });

test("review always has a reason, and being seen clears every reason but a prompt", () =>
  always((now) => {
    const { status, reason, mark } = statusOf(now);
    if (status !== "review") return void expect(mark).toBeUndefined();
    expect(reason).toBeDefined();
    expect(statusOf({ ...now, seenAt: mark ?? Infinity }).status).toBe(reason === "prompt" ? "review" : "idle");
  }));

test("an agent that has exited, or has said for a while that it is idle, is never working", () =>
  always((now) => {
    if (now.exitedAt || now.signal?.state === "idle") expect(statusOf(now).status).not.toBe("working");
  }));

test("a limit that holds up a turn is never working, and its dialog cannot be seen away", () =>
  always((now) => {
    if (now.exitedAt || now.turn.state !== "open") return;
    const { status, reason } = statusOf({ ...now, screen: { ...now.screen, limit: "Usage limit reached" } });
    const unseen = now.screen.kind === "dialog" || now.turn.at > now.seenAt;
    expect([status, reason]).toEqual([unseen ? "review" : "idle", "limit"]);
  }));

test("a message goes only into the empty box of a live agent in front, which status sees at no prompt", () =>
  always((now) => {
    for (const foreground of [true, false, undefined]) {
      const claude = { agent: "claude" as const, pid: 1, conversation: "a" };
      const pane = { ...now, ...claude, system: false, exited: !!now.exitedAt, foreground };
      const safe =
        foreground === true && now.screen.kind === "ready" && !now.exitedAt && now.signal?.state !== "waiting";
      if (safe) expect(statusOf(now).reason).not.toBe("prompt");
      expect(gate(pane, claude).kind === "open").toBe(safe);
      for (const other of [{ agent: "shell" as const }, { pid: 2 }, { conversation: "b" }]) {
        expect(gate({ ...pane, ...other }, claude).kind).toBe("refuse");
      }
    }
  }));
