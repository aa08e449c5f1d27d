import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Archive } from "./archive.ts";

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "tmuster-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

const records = (from: number, count: number, fields = {}) =>
  Array.from({ length: count }, (_, index) => ({
    time: "2027-01-01T00:00:00.000Z",
    level: "info" as const,
    message: `記録 ${from + index}`,
    fields,
    cursor: `n:${from + index}`,
  }));
const ALL = { level: "info", limit: 1000 } as const;

test("through replays, overflows, restarts and torn writes, each record is archived once or counted in a gap", async () => {
  const step = fc.record({ skip: fc.integer({ min: -8, max: 3 }), count: fc.nat(8), crash: fc.boolean() });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 12 }), async (steps) => {
      const folder = scratch();
      let [archive, last] = [await Archive.open(folder), 0];
      for (const { skip, count, crash } of steps) {
        const from = Math.max(1, last + 1 + skip);
        archive.take("devbox", records(from, count));
        if (count) last = Math.max(last, from + count - 1);
        if (!crash) continue;
        appendFileSync(join(folder, "nodes/devbox.jsonl"), '{"seq":99,"sour');
        archive = await Archive.open(folder);
      }
      let next = 1;
      for (const { message, fields } of await archive.read(ALL)) {
        if (fields.missed) next += Number(fields.missed);
        else expect(message).toBe(`記録 ${next++}`);
      }
      expect(next).toBe(last + 1);
    }),
    { seed: 1 },
  );
});

test("files rotate within their limit, and pages run across them and across sources", async () => {
  const folder = scratch();
  const archive = await Archive.open(folder);
  const padding = Object.fromEntries([..."abcdefghijklmnop"].map((name) => [name, "é".repeat(2000)]));
  for (let from = 1; from < 1200; from += 20) {
    archive.take("devbox", records(from, 20, padding));
    archive.log.warn({ from }, "between");
  }
  expect(readdirSync(join(folder, "nodes"))).toHaveLength(6);
  const newest = await archive.read({ ...ALL, limit: 300 });
  const older = await archive.read({ ...ALL, limit: 100, before: newest[0]!.seq });
  expect([...older, ...newest].map(({ seq }) => seq)).toEqual(Array.from({ length: 400 }, (_, at) => 861 + at));
  expect(await archive.read({ ...ALL, limit: 5, after: older.at(-1)!.seq })).toEqual(newest.slice(0, 5));
  expect(await archive.read({ ...ALL, level: "warn", text: "BETWEEN 1181" })).toHaveLength(1);
  expect((await Archive.open(folder)).cursorOf("devbox")).toBe("n:1200");
});

test("a node that comes back under another name is not archived again", async () => {
  const archive = await Archive.open(scratch());
  archive.take("old", records(1, 2));
  archive.take("new", records(1, 3));
  expect((await archive.read(ALL)).map(({ source }) => source)).toEqual(["old", "old", "new"]);
});

test("no secret reaches a file, from the hub or from a node", async () => {
  const folder = scratch();
  const archive = await Archive.open(folder);
  archive.secrets.add("known-SECRET");
  const shapes = [
    "known-SECRET",
    "Bearer SECRET",
    "tmuster1:SECRET",
    "/#/login/SECRET",
    "socks5://me:SECRET@proxy",
    "sk-ant-SECRET123",
    "API_KEY=SECRET",
    '"token":"SECRET"',
  ];
  for (const [at, text] of shapes.entries()) {
    archive.log.error({ err: new Error(`failed with ${text} today`) }, text);
    archive.take("devbox", records(at + 1, 1, { text }));
  }
  const written = ["hub.jsonl", "nodes/devbox.jsonl"].map((name) => readFileSync(join(folder, name), "utf8")).join();
  expect(written).not.toContain("SECRET");
  expect(written.match(/failed with .*? today/g)).toHaveLength(shapes.length);
});
