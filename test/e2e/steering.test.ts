import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { latch, refusal, useWorld } from "../harness/suite.ts";
import { until } from "../harness/world.ts";

const world = useWorld();
const prompts = async (s: string) =>
  (await world.api.chat({ s })).entries.flatMap((entry) => (entry.kind === "user" && !entry.command ? entry.text : []));

const OWN_COMMANDS = {
  claude: [".claude/commands/team/ship.md", "---\r\ndescription: Ship it\r\n---\r\nShip the thing", "team:ship"],
  opencode: [".opencode/commands/team/ship.md", '---\ndescription: "Ship it"\n---\nShip the thing', "team/ship"],
  gemini: [".gemini/commands/team/ship.toml", 'description = "Ship it"\nprompt = "Ship the thing"', "team:ship"],
  codex: [],
} as const;

describe.each(["claude", "codex", "opencode", "gemini"] as const)("%s", { timeout: 240_000 }, (agent) => {
  test("a failed turn is retried once, also after a compaction; a fork goes its own way; commands keep their place", async () => {
    const [file, content, own] = OWN_COMMANDS[agent];
    const cwd = world.project(`${agent}-${Date.now()}`, file ? { [file]: content } : {});
    await world.launch("s", agent, { cwd });
    await expect(world.api.fork({ s: "s" })).rejects.toEqual(refusal(409, "no_conversation"));

    for (const text of ["something", "to compact"]) await world.talk("s", text);
    world.model.on("flaky", [{ fail: "error" }]);
    expect((await world.talk("s", "the flaky\none")).reason).toBe("error");
    world.model.on("flaky", [{ text: "Second time lucky.", wait: 500 }]);
    await world.api.compact({ s: "s" });
    await world.entry("s", (entry) => entry.kind === "notice" && entry.topic === "compaction");
    await world.session("s", ({ failed, detail }) => failed && detail?.includes("refuses"));
    const [first, second] = await Promise.all([world.api.retry({ s: "s" }), world.api.retry({ s: "s" })]);
    expect(first.id).toBe(second.id);
    await world.session("s", ({ reason, detail }) => reason === "done" && detail === "Second time lucky.");
    expect((await prompts("s")).slice(2)).toEqual(["the flaky\none", "the flaky\none"]);
    await expect(world.api.retry({ s: "s" })).rejects.toEqual(refusal(409, "not_failed"));

    const fork = await world.api.fork({ s: "s" });
    expect(fork).toMatchObject({ name: "s-fork", agent, cwd });
    const forked = await world.talk(fork.id, "only in the fork");
    expect(world.model.prompts.at(-1)?.request).toContain("Second time lucky.");
    const parent = await world.talk("s", "only in the parent");
    expect(world.model.prompts.at(-1)?.request).not.toContain("only in the fork");
    expect(forked.conversation?.id).not.toBe(parent.conversation?.id);
    expect((await prompts(fork.id)).slice(-2)).toEqual(["the flaky\none", "only in the fork"]);
    expect((await prompts("s")).slice(-2)).toEqual(["the flaky\none", "only in the parent"]);
    await world.api.stop({ s: fork.id });

    const { commands } = await world.api.commands({ s: "s" });
    expect(commands).toContainEqual({ name: "init", description: expect.any(String) });
    if (own) {
      expect(commands).toContainEqual({ name: own, description: "Ship it" });
      await world.talk("s", `/${own}`);
      expect(world.model.prompts.at(-1)?.request).toContain("Ship the thing");
    }

    const turn = latch();
    world.model.on("slow", [{ text: "Slowly.", hold: turn }]);
    await world.api.send({ s: "s", text: "slow" });
    await world.session("s", ({ status }) => status === "working");
    await world.api.compact({ s: "s" });
    await world.api.send({ s: "s", text: "afterwards" });
    turn.open();
    await world.entry("s", ({ text }) => text === "Reply to: afterwards");
    const { entries } = await world.api.chat({ s: "s" });
    const since = entries.slice(entries.findIndex(({ text }) => text === "slow"));
    expect(since.map(({ text }) => text).join()).toMatch(/ompacted.*Reply to: afterwards/s);

    await world.api.send({ s: "s", text: "/nosuch" }).catch(() => undefined);
    await world.api.send({ s: "s", text: "not held up" });
    await world.entry("s", ({ text }) => text === "Reply to: not held up");
  });
});

test("a turn that failed after a tool ran is told to go on, not given its prompt again", async () => {
  world.project("half", { "a.txt": "one" });
  await world.launch("half", "claude");
  world.model.on("read and fail", [{ tools: [{ read: "a.txt" }] }, { fail: "limit" }]);
  expect((await world.talk("half", "read and fail")).reason).toBe("limit");
  expect(await world.cli(["retry", "half"])).toMatchObject({ code: 0, stdout: "delivered\n" });
  expect(await prompts("half")).toEqual(["read and fail", expect.stringMatching(/^Continue/)]);
});

test("a retry passes over a command since the failure, can follow a cancelled one, and never repeats a ! command", async () => {
  const { cwd, tmux } = await world.launch("again", "claude");
  world.model.on("costly", [{ fail: "limit" }]);
  await world.talk("again", "costly job");
  await world.api.send({ s: "again", text: "/effort low" });
  await world.pressUntil(tmux.pane, "x", (screen) => /❯.x/.test(screen));
  await world.api.dropSend({ s: "again", id: (await world.api.retry({ s: "again" })).id });
  await world.tmux("send-keys", "-t", tmux.pane, "C-u");
  world.model.on("costly", [{ text: "Cheap now." }]);
  await world.api.retry({ s: "again" });
  await world.entry("again", ({ text }) => text === "Cheap now.");

  world.model.on("count.txt", [{ fail: "error" }]);
  world.model.on("bash-stdout", [{ fail: "error" }]);
  await world.api.send({ s: "again", text: "!echo ran >> count.txt" });
  await world.session("again", ({ failed }) => failed);
  await world.api.retry({ s: "again" });
  expect((await prompts("again")).at(-1)).toMatch(/^Continue/);
  expect(readFileSync(`${cwd}/count.txt`, "utf8")).toBe("ran\n");
});

test("a fork of a hand-started agent keeps its flags and its configuration folder, and leaves its prompt", async () => {
  const cwd = world.project("manual");
  const config = dirname(world.write("work/.claude.json", readFileSync(`${world.home}/.claude.json`)));
  const flags = ["--permission-mode", "plan", "--disallowedTools", "Bash", "Write", "--model=sonnet"];
  await world.byHand("manual", cwd, "env", `CLAUDE_CONFIG_DIR=${config}`, "claude", ...flags, "the first prompt");
  await world.session("manual", ({ reason }) => reason === "done");
  const fork = await world.api.fork({ s: (await world.api.fork({ s: "manual" })).id });
  await world.talk(fork.id, "in the fork");
  expect(await prompts(fork.id)).toEqual(["the first prompt", "in the fork"]);
  expect(await world.screen(fork.tmux.pane)).toContain("plan mode on");
  const { model, tools } = JSON.parse(world.model.prompts.at(-1)!.request);
  expect([model, tools]).toEqual([
    expect.stringContaining("sonnet"),
    expect.not.arrayContaining([expect.objectContaining({ name: "Write" })]),
  ]);
});

test("a held message is edited in its place, survives a restart, and cannot be edited once it is out", async () => {
  const { tmux } = await world.launch("held", "claude");
  await world.pressUntil(tmux.pane, "x", (screen) => /❯.x/.test(screen));
  const ids = [];
  for (const text of ["first", "second"]) ids.push((await world.api.send({ s: "held", text })).id);
  const edited = await world.cli(["queue", "held", "--edit", ids[0]!, "--text", "-"], { input: "first, reworded" });
  expect(edited.stdout).toMatch(/first, reworded.*\n.*second/);
  await expect(world.api.editSend({ s: "held", id: ids[1]!, text: " " })).rejects.toEqual(refusal(400, "empty"));

  await world.stopHub("SIGKILL");
  await world.startHub();
  await world.tmux("send-keys", "-t", tmux.pane, "C-u");
  await until(async () => (await world.api.getSend({ s: "held", id: ids[1]! })).state === "delivered");
  expect(await prompts("held")).toEqual(["first, reworded", "second"]);
  await expect(world.api.editSend({ s: "held", id: ids[0]!, text: "late" })).rejects.toEqual(refusal(409, "too_late"));
});

test("one message reaches each chosen agent once, and never a shell", async () => {
  const [one] = await Promise.all([world.launch("one", "claude"), world.launch("two", "codex")]);
  const shell = await world.api.launch({ name: "sh", cwd: "~", preset: "shell" });
  expect(await world.cli(["broadcast", "lost", "one", "typo"])).toMatchObject({ code: 1, stdout: "" });
  const { code, stdout } = await world.cli(["broadcast", "rebase please", "one", "two", one.id, "sh"]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/sh +refused +It is a shell/)]);
  for (const s of ["one", "two"]) {
    await world.session(s, ({ reason }) => reason === "done");
    expect(await prompts(s)).toEqual(["rebase please"]);
  }
  expect(await world.screen(shell.tmux.pane)).not.toContain("rebase");
});
