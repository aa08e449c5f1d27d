import { expect, onTestFinished, test } from "vitest";
import { Soak } from "../../scripts/soak/soak.ts";
import { judgeLog, judgeSends } from "../../scripts/soak/verdict.ts";

test("sends and log records get through each kind of fault, once and in order", async () => {
  const soak = new Soak({ seed: "1", sends: 150, faults: 10, outageMs: 1000, claude: false }, () => {});
  onTestFinished(() => soak.stop());
  const { sent, repeats, records, broken } = await soak.run();
  expect(broken).toEqual([]);
  // Only a killed node leaves a message in doubt: five kills, of a node with two panes.
  expect(sent.filter(({ state }) => state === "delivered").length).toBeGreaterThanOrEqual(140);
  expect(repeats).toBeGreaterThan(0);
  expect(records).toBeGreaterThan(140);
});

test.each([
  ["a b", "delivered", []],
  ["a", "unconfirmed", []],
  ["a", "delivered", ["lost: b"]],
  ["a b b", "delivered", ["doubled: b"]],
  ["b a", "delivered", ["out of order: a"]],
  ["a ba", "unconfirmed", ["merged or mangled: ba"]],
  ["a b", "refused", ["refused, yet arrived: b"]],
  ["a", "queued", ["stuck: b (held)"]],
] as const)("the soak judges the arrival of %s, with b %s", (arrived, state, broken) => {
  const sent = [{ text: "a", state: "delivered" } as const, { text: "b", state, reason: "held" }];
  expect(judgeSends(sent, arrived.split(" "))).toEqual(broken);
});

test.each([
  [[1, 2, 3], 0],
  [[1, 2], 1],
  [[1, 2, 2, 3], 1],
  [[1, 3], 2],
])("the soak judges an archive of records %j", (archived, broken) => {
  const log = (numbers: number[]) => numbers.map((number) => ({ cursor: `n:${number}`, time: "", message: "" }));
  expect(judgeLog(log([1, 2, 3]), log(archived))).toHaveLength(broken);
});
