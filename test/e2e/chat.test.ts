import { appendFileSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { urlOf } from "../../shared/api/client.ts";
import { nodeOperations } from "../../shared/api/node.ts";
import type { Entry } from "../../shared/model/entry.ts";
import type { ChatFrame } from "../../shared/model/frames.ts";
import { listen } from "../harness/sockets.ts";
import { AGENTS, PNG, refusal, useWorld } from "../harness/suite.ts";
import { ENVIRONMENTS, until } from "../harness/world.ts";

/** What a client of the chat socket holds after these frames. */
function replay(frames: ChatFrame[]): Entry[] {
  let entries = new Map<string, Entry>();
  for (const frame of frames) {
    if (frame.type === "page") entries = new Map();
    else for (const id of frame.removed) entries.delete(id);
    for (const entry of frame.type === "page" ? frame.page.entries : frame.entries) entries.set(entry.id, entry);
  }
  return [...entries.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
}

const line = (record: object) => `${JSON.stringify({ timestamp: new Date().toISOString(), ...record })}\n`;
const reply = (content: unknown) => line({ type: "assistant", message: { content, stop_reason: "end_turn" } });

describe.each(ENVIRONMENTS)("chat, with $setting", ({ hostile }) => {
  const world = useWorld({ hostile });
  const project = (name: string) => world.project(name, { "a.txt": "one\ntwo\n", "shot.png": PNG });
  const image = (s: string, id: string) => world.fetch(urlOf(nodeOperations.image, { s, id, index: 0 }));
  /** A Claude session, and the file that its chat is read from. */
  const bound = async () => {
    const { id } = await world.launch("bound", "claude");
    return { id, file: world.transcript((await world.talk(id, "hello")).conversation!.id) };
  };

  describe.each(AGENTS)("of %s", (agent) => {
    test("shows reasoning, tools, diffs, the plan, images and compaction, live and on a fresh read alike", async () => {
      world.allow("Bash", "Edit");
      world.model.on("everything", [
        { think: "Look first.", text: "Looking.", tools: [{ shell: "echo out" }, { read: "a.txt" }] },
        { tools: [{ shell: "ls nope" }] },
        { tools: [{ edit: "a.txt", from: "two", to: "TWO" }] },
        {
          tools: [
            {
              plan: [
                ["Edit", "completed"],
                ["Test", "in_progress"],
              ],
            },
          ],
        },
        { tools: [{ image: "shot.png" }] },
        { tools: [{ shell: "seq 1 30000" }] },
        { text: "All `done`." },
      ]);
      const { id } = await world.launch("rich", agent, { cwd: project(`rich-${agent}`) });
      const live = await listen<ChatFrame>(world, `/ws/sessions/${id}/chat`);
      await world.talk(id, "everything");
      const { entries, info } = await world.api.chat({ s: id });
      expect(entries).toMatchObject([
        { kind: "user", text: "everything" },
        { kind: "reasoning", text: "Look first." },
        { kind: "assistant", text: "Looking." },
        { kind: "tool", text: "echo out", state: "done", output: expect.stringMatching(/^out\n?$/) },
        { kind: "tool", text: expect.stringContaining("a.txt"), state: "done" },
        { kind: "tool", text: "ls nope", state: "failed", output: expect.stringContaining("No such file") },
        { kind: "tool", name: "Edit", state: "done", diffs: [{ patch: "@@ -1,2 +1,2 @@\n one\n-two\n+TWO" }] },
        { kind: "plan" },
        { kind: "tool", images: 1 },
        { kind: "tool", text: "seq 1 30000", cut: true },
        { kind: "assistant", text: "All `done`." },
      ]);
      expect(info.plan).toEqual([
        { text: "Edit", status: "done" },
        { text: "Test", status: "active" },
      ]);
      expect(info.contextTokens).toBeGreaterThanOrEqual(24_000);
      await expect.poll(() => replay(live.frames)).toEqual(entries);

      const picture = await image(id, entries[8]!.id);
      expect([picture.headers.get("content-type"), Buffer.from(await picture.arrayBuffer())]).toEqual([
        "image/png",
        PNG,
      ]);
      const whole = await world.api.entry({ s: id, id: entries[9]!.id });
      expect(whole.entry).toMatchObject({ output: expect.stringContaining("\n29999\n30000") });
      expect(readFileSync(world.transcript((await world.session(id)).conversation!.id), "utf8")).toContain(
        whole.records[0],
      );

      await world.talk(id, "!echo banged");
      await world.entry(id, (entry) => entry.kind === "notice" && entry.text === "banged");
      await world.api.send({ s: id, text: "/compact" });
      await world.entry(id, (entry) => entry.kind === "notice" && entry.topic === "compaction");
      await world.talk(id, "afterwards");
      expect((await world.api.chat({ s: id })).entries.slice(0, entries.length)).toEqual(entries);
      live.close();
    });

    test("opens a subagent's own conversation", async () => {
      world.model.on("delegate", [{ tools: [{ subagent: "the child's job" }] }]);
      const { id } = await world.launch("parent", agent, { prompt: "delegate" });
      const call = await world.entry(id, (entry) => entry.kind === "tool" && entry.subagent);
      const subagent = call.kind === "tool" ? call.subagent : "";
      await until(async () =>
        (await world.api.chat({ s: id, subagent })).entries.some(({ kind }) => kind === "assistant"),
      );
      expect((await world.api.chat({ s: id })).entries.filter(({ kind }) => kind === "user")).toMatchObject([
        { text: "delegate" },
      ]);
      await expect(world.api.chat({ s: id, subagent: "../x" })).rejects.toEqual(refusal(400, "invalid"));
      await expect(world.api.chat({ s: id, subagent: "nobody" })).rejects.toEqual(refusal(404, "no_subagent"));
    });
  });

  test("fault 28: U+2028, foreign lines and a torn line lose nothing", async () => {
    const { id, file } = await bound();
    const live = await listen<ChatFrame>(world, `/ws/sessions/${id}/chat`);
    const torn = Buffer.from(reply("torn 日本"));
    const cut = torn.indexOf("本") + 1;
    appendFileSync(file, `${reply("a\u2028b")}not json\n[1]\n${line({ type: "assistant", message: 7 })}`);
    appendFileSync(file, torn.subarray(0, cut));
    await until(() => replay(live.frames).at(-1)?.text === "a\u2028b");
    appendFileSync(file, torn.subarray(cut));
    await until(() => replay(live.frames).at(-1)?.text === "torn 日本");
    expect(replay(live.frames)).toHaveLength(4);
    live.close();
  });

  test("fault 29: a transcript longer than any string opens from its end, and pages", async () => {
    const { id, file } = await bound();
    // Sparse, so it costs no disk: 600 MB of zeros, as one line.
    truncateSync(file, 600 * 1024 * 1024);
    appendFileSync(
      file,
      `\n${Array.from({ length: 250 }, (_, index) => reply(`${index} ${"x".repeat(4000)}`)).join("")}`,
    );
    const newest = await world.api.chat({ s: id });
    const older = await world.api.chat({ s: id, before: newest.before! });
    const numbers = [...older.entries, ...newest.entries].map(({ text }) => parseInt(text));
    expect(numbers).toEqual(Array.from({ length: 200 }, (_, index) => index + 50));
    const oldest = await world.api.chat({ s: id, before: older.before! });
    expect(oldest.entries.map(({ text }) => text)).toContain("A record of more than 32 MB is not shown.");
  });

  test("fault 27: a transcript in an unknown format says so, and shows the pane", async () => {
    const { id, file } = await bound();
    writeFileSync(file, line({ kind: "something new" }).repeat(3));
    expect(await world.api.chat({ s: id })).toMatchObject({
      entries: [],
      source: "unreadable",
      notice: expect.stringContaining("not empty"),
      pane: expect.stringContaining("Reply to: hello"),
    });
  });

  test("fault 41: an SVG is never served, nor a file that a transcript names outside its folder", async () => {
    const { id, file } = await bound();
    const svg = {
      type: "image",
      source: { media_type: "image/svg+xml", data: btoa("<svg><script>alert(1)</script></svg>") },
    };
    const result = { type: "tool_result", tool_use_id: "call", content: [svg] };
    const secret = world.write("secret", "the secret");
    appendFileSync(file, reply([{ type: "tool_use", id: "call", name: "Read", input: {} }]));
    appendFileSync(
      file,
      line({ type: "user", message: { content: [result] }, toolUseResult: { persistedOutputPath: secret } }),
    );
    const entry = await world.entry(id, ({ images }) => images);
    const served = await image(id, entry.id);
    expect([served.status, served.headers.get("x-content-type-options")]).toEqual([415, "nosniff"]);
    expect(JSON.stringify((await world.api.entry({ s: id, id: entry.id })).entry)).not.toContain("the secret");
  });
});
