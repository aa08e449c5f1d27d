import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { PNG, refusal, useWorld } from "../harness/suite.ts";
import { until } from "../harness/world.ts";

// These two take many seconds to start, so each test takes one through several things.
describe.each(
  (["opencode", "gemini"] as const).flatMap((agent) => [
    { agent, width: 140, how: "launched", hostile: false },
    { agent, width: 45, how: "hand-started", hostile: true },
  ]),
)("$agent, $how at $width columns", { timeout: 240_000 }, ({ agent, width, how, hostile }) => {
  const world = useWorld({ hostile });
  const start = async (s: string, cwd: string) => {
    if (how === "launched") await world.api.launch({ name: s, cwd, preset: agent });
    else await world.byHand(s, cwd, "env", agent);
    const session = await world.session(s, (one) => one.agent === agent && one.cwd);
    await world.tmux("resize-window", "-t", session.tmux.pane, "-x", `${width}`, "-y", "40");
    await until(
      async () => /Type your|Ask anything/.test(await world.screen(session.tmux.pane)),
      "its input box",
      90_000,
    );
    return session;
  };
  const prompts = async (s: string) =>
    (await world.api.chat({ s })).entries.flatMap(({ kind, text }) => (kind === "user" ? text : []));
  const ask = async (text: string) => {
    await world.api.send({ s: "s", text });
    return (await world.session("s", ({ prompt }) => prompt?.options.length)).prompt!;
  };
  const allow = async () => {
    const { id, options } = (await world.session("s")).prompt!;
    await world.api.answer({ s: "s", prompt: id, option: options.find(({ effect }) => effect === "allow")!.id });
  };

  test("awkward messages arrive as written, and an edit and a long command are shown whole", async () => {
    const cwd = world.project(`talk-${Date.now()}`, { "a.txt": "one\ntwo\n", "shot.png": PNG });
    await start("s", cwd);
    const texts = [
      "- item;",
      "one\n\n  two\n日本語",
      join(cwd, "shot.png"),
      "ends in \\",
      "!not a command",
      "line\n".repeat(2000).trim(),
    ];
    for (const text of texts) {
      expect((await world.talk("s", text)).reason).toBe("done");
      expect(world.model.prompts.at(-1)?.text.trimEnd()).toBe(text);
    }
    expect(await prompts("s")).toEqual(texts);

    const command = `touch made && echo '${"line\n".repeat(50)}' > note`;
    world.model.on("do it", [
      { think: "Hm.", text: "Doing it.", tools: [{ edit: "a.txt", from: "two", to: "TWO" }] },
      { tools: [{ shell: command }] },
    ]);
    expect(await ask("do it")).toMatchObject({ kind: "edit", diffs: [{ patch: "@@\n-two\n+TWO" }] });
    await allow();
    const { prompt } = await world.session("s", (session) => session.prompt?.kind === "command");
    expect(prompt).toMatchObject({
      subject: command,
      options: [{ effect: "allow" }, { effect: "allow-always" }, { effect: "deny" }],
    });
    expect(existsSync(join(cwd, "made"))).toBe(false);
    await allow();
    await world.session("s", ({ reason }) => reason === "done");
    expect([existsSync(join(cwd, "made")), readFileSync(join(cwd, "a.txt"), "utf8")]).toEqual([true, "one\nTWO\n"]);
    const { entries } = await world.api.chat({ s: "s" });
    const turn = entries.slice(entries.findIndex(({ text }) => text === "do it"));
    expect(turn.slice(0, 5)).toMatchObject([
      { kind: "user", text: "do it" },
      { kind: "reasoning" },
      { kind: "assistant", text: "Doing it." },
      { kind: "tool", state: "done", diffs: [{ patch: "@@ -1,2 +1,2 @@\n one\n-two\n+TWO" }] },
      { kind: "tool", text: command, state: "done" },
    ]);
  });

  test("two in one folder, /clear, a crash and a resume", async () => {
    const cwd = world.project(`shared-${Date.now()}`);
    const one = await start("one", cwd);
    if (agent === "gemini")
      await expect(world.api.launch({ cwd, preset: agent })).rejects.toEqual(refusal(409, "would_harm"));
    await expect(world.api.launch({ cwd: "~", preset: agent, effort: "high" })).rejects.toThrow("has no effort");
    const old = (await world.talk("one", "the first's words")).conversation!;
    expect(old.link).toBe(how === "launched" && agent === "gemini" ? "exact" : "inferred");
    await start("two", cwd);
    await world.talk("two", "the second's words");
    expect([await prompts("one"), await prompts("two")]).toEqual([["the first's words"], ["the second's words"]]);

    await world.api.send({ s: "one", text: agent === "gemini" ? "/clear" : "/new" });
    await until(
      async () => (await world.api.chat({ s: "one" })).source !== "transcript",
      () => world.screen(one.tmux.pane),
    );
    await world.talk("one", "new words");
    expect([await prompts("one"), await prompts("two")]).toEqual([["new words"], ["the second's words"]]);

    await world.tmux("set-option", "-p", "-t", one.tmux.pane, "remain-on-exit", "on");
    await world.killForeground(one.tmux.pane);
    await world.session("one", ({ reason }) => reason === "exited");
    await world.api.resume({ s: "one" });
    await world.talk("one", "after the crash");
    expect(
      await prompts("one"),
      JSON.stringify([
        await world.api.explain({ s: "one" }),
        await world.session("one"),
        await world.screen(one.tmux.pane),
      ]),
    ).toEqual(["new words", "after the crash"]);
    expect(world.model.prompts.at(-1)?.request).toContain("new words");
  });
});

describe("OpenCode's database", () => {
  const world = useWorld();

  test("a session of an untested major version shows the pane's text, and says why", async () => {
    await world.launch("s", "opencode");
    await until(async () => (await world.api.output({ s: "s" })).output.includes("Ask anything"), "its box", 90_000);
    await world.talk("s", "first words");
    const db = new Sqlite(join(world.home, ".local/share/opencode/opencode.db"));
    // It writes its session's row again, version and all, for a while after a turn.
    const chat = await until(async () => {
      db.exec("UPDATE session SET version = '2.2.5'");
      const page = await world.api.chat({ s: "s" });
      return page.source !== "transcript" && page;
    }).finally(() => db.close());
    expect(chat).toMatchObject({
      source: "pane",
      entries: [],
      notice: expect.stringContaining("OpenCode 2.2.5 is untested"),
      pane: expect.stringContaining("Reply to: first words"),
    });
  });
});
