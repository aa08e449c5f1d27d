import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { claude } from "../agents/claude/index.ts";
import { codex } from "../agents/codex/index.ts";
import { readFileChat, summariseFile } from "./file.ts";
import { readItem, readPage } from "./page.ts";
import { Transcript } from "./transcript.ts";

const folder = mkdtempSync(join(tmpdir(), "tmuster-"));
afterAll(() => rmSync(folder, { recursive: true }));

function file(records: object[], lineEnd = "\n"): string {
  const path = join(folder, "transcript.jsonl");
  writeFileSync(path, records.map((record) => JSON.stringify(record) + lineEnd).join(""));
  return path;
}

const event = (type: string, more: object = {}) => ({ type: "event_msg", payload: { type, ...more } });
const said = (type: string, content: unknown, more: object = {}) => ({
  type,
  sessionId: "s",
  message: { content },
  ...more,
});
const texts = async (path: string) => (await readFileChat(path, 100)).entries.map(({ text }) => text);

test("pages of any size join up to the conversation that survived its rewinds, each call with its result", async () => {
  const turn = fc.record({
    rewind: fc.constantFrom(0, 0, 0, 1, 3),
    calls: fc.nat(3),
    padding: fc.constantFrom(0, 0, 40_000, 300_000),
  });
  const check = fc.asyncProperty(
    fc.array(turn, { minLength: 1, maxLength: 25, size: "max" }),
    fc.integer({ min: 1, max: 12 }),
    async (turns, limit) => {
      const records: object[] = [];
      const kept: { parent: string | null; shown: string[] }[] = [];
      let parent: string | null = null;
      const add = (record: object) => {
        const uuid = `u${records.length}`;
        records.push({ ...record, uuid, parentUuid: parent });
        parent = uuid;
      };
      turns.forEach(({ rewind, calls, padding }, number) => {
        const [first] = rewind ? kept.splice(-rewind) : [];
        if (first) parent = first.parent;
        const ids = Array.from({ length: calls }, (_, call) => `${number}.${call}`);
        kept.push({ parent, shown: [`ask ${number}`, ...ids.map((id) => `run ${id} gave ${id}`), `reply ${number}`] });
        add(said("user", `ask ${number}`, { promptSource: "typed" }));
        for (const id of ids)
          add(said("assistant", [{ type: "tool_use", id, name: "Bash", input: { command: `run ${id}` } }]));
        add({ type: "attachment", attachment: "x".repeat(padding) });
        for (const id of ids) add(said("user", [{ type: "tool_result", tool_use_id: id, content: id }]));
        add(said("assistant", `reply ${number}`));
      });

      const transcript = new Transcript(claude, file(records));
      const entries = [];
      for (let before: string | null | undefined; before !== null;) {
        const page = await readPage(transcript, limit, before);
        expect(page.items.length).toBeLessThanOrEqual(limit);
        entries.unshift(...page.items.map(({ entry }) => entry));
        before = page.before;
      }
      const shown = entries.flatMap((entry) =>
        entry.kind === "notice" ? [] : entry.kind === "tool" ? `${entry.text} gave ${entry.output}` : entry.text,
      );
      expect(shown).toEqual(kept.flatMap((one) => one.shown));
      expect((await readItem(transcript, entries.at(-2)!.id))?.entry).toEqual(entries.at(-2));
    },
  );
  await fc.assert(check, { seed: 1, numRuns: 30 });
});

test("CRLF, a byte order mark and a missing last newline change nothing", async () => {
  const path = file([]);
  writeFileSync(path, `\ufeff${JSON.stringify(said("user", "a"))}\r\n\r\n${JSON.stringify(said("assistant", "b"))}`);
  expect(await texts(path)).toEqual(["a", "b"]);
});

test("fault 26: a queued message shows once, however the version records it, and a notification never", async () => {
  const queue = (operation: string, content?: string) => ({
    type: "queue-operation",
    sessionId: "s",
    operation,
    content,
  });
  const attached = { type: "attachment", attachment: { type: "queued_command", prompt: "m" } };
  const notification = queue("enqueue", "<task-notification>x</task-notification>");
  for (const rest of [[], [queue("remove")], [queue("remove"), attached], [queue("dequeue"), said("user", "m")]]) {
    const path = file([notification, queue("enqueue", "m"), ...rest]);
    expect([await texts(path), (await summariseFile(path)).prompts]).toEqual([["m"], 1]);
  }
  expect(await texts(file([attached, queue("enqueue", "taken back"), queue("popAll")]))).toEqual(["m"]);
});

test("fault 27: Codex's older events, its rollbacks and its compressed files are read", async () => {
  const turn = (text: string) => [
    event("user_message", { message: text }),
    event("agent_message", { message: `re ${text}` }),
  ];
  const path = file([...turn("a"), ...turn("b"), event("thread_rolled_back", { num_turns: 1 }), ...turn("c")]);
  expect(await texts(path)).toEqual(["a", "re a", "Rewound to an earlier point", "c", "re c"]);

  // A zstd frame of one stored block.
  const content = Buffer.from(`${JSON.stringify(turn("packed")[0])}\n`);
  const block = Buffer.alloc(3);
  block.writeUIntLE((content.length << 3) | 1, 0, 3);
  writeFileSync(
    `${path}.zst`,
    Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, content.length]), block, content]),
  );
  expect(await texts(`${path}.zst`)).toEqual(["packed"]);
});

test("fault 30: a Claude response of several records counts once, at its final size", async () => {
  const part = (id: string, output_tokens: number) =>
    said("assistant", "x", { message: { id, content: "x", usage: { input_tokens: 10, output_tokens } } });
  expect((await summariseFile(file([part("a", 1), part("a", 50), part("b", 7)]))).tokens).toMatchObject({
    input: 20,
    output: 57,
  });
});

test("fault 31: a Codex fork's replayed usage and repeated totals are left out", async () => {
  const id = (time: number) => `0000000${time}-0000-7000-8000-000000000000`;
  const usage = (total_tokens: number, output_tokens: number) =>
    event("token_count", { info: { total_token_usage: { total_tokens }, last_token_usage: { output_tokens } } });
  const path = file([
    { type: "session_meta", payload: { id: id(5), forked_from_id: id(1) } },
    { type: "session_meta", payload: { id: id(1) } },
    ...[event("task_started", { turn_id: id(2) }), usage(100, 100)],
    ...[event("task_started", { turn_id: id(6) }), usage(100, 100), usage(107, 7), usage(107, 7)],
  ]);
  expect(await summariseFile(path)).toMatchObject({ agent: codex.id, conversationId: id(5), tokens: { output: 7 } });
});

test("the current plan is whole, even if its tasks were made long before the newest page", async () => {
  const created = (id: string) =>
    said("user", [{ type: "tool_result" }], { toolUseResult: { task: { id, subject: `Step ${id}` } } });
  const chatter = Array.from({ length: 300 }, () => said("assistant", "x".repeat(3000)));
  const update = said("assistant", [
    { type: "tool_use", name: "TaskUpdate", input: { taskId: "1", status: "completed" } },
  ]);
  expect((await readFileChat(file([created("1"), created("2"), ...chatter, update]), 10)).info.plan).toEqual([
    { text: "Step 1", status: "done" },
    { text: "Step 2", status: "pending" },
  ]);
});
