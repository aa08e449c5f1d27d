import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Effect, Prompt } from "../../shared/model/prompt.ts";
import { run } from "../../shared/server/programs.ts";
import { AGENTS, refusal, useWorld } from "../harness/suite.ts";
import { until } from "../harness/world.ts";

const SETTINGS = [
  { width: 120, how: "launched", hostile: false },
  { width: 45, how: "hand-started", hostile: true },
];

describe.each(SETTINGS)("prompts, $how at $width columns", ({ width, how, hostile }) => {
  const world = useWorld({ hostile });
  let count = 0;
  const start = async (
    agent: "claude" | "codex",
    mode?: string,
    cwd = world.project(`p${count++}`, { "a.txt": "one\ntwo\n" }),
  ) => {
    const flags =
      agent === "codex" ? ["--no-daemon", ...(mode ? ["-s", mode] : [])] : mode ? ["--permission-mode", mode] : [];
    if (how === "launched") await world.api.launch({ name: "s", cwd, preset: agent, mode });
    else await world.byHand("s", cwd, "env", agent, ...flags);
    const session = await world.session("s", (one) => one.agent === agent && one.cwd);
    await world.tmux("resize-window", "-t", session.tmux.pane, "-x", `${width}`, "-y", "36");
    return session;
  };
  const asked = async (other?: Prompt) =>
    (await world.session("s", ({ prompt }) => prompt?.options.length && prompt.id !== other?.id)).prompt!;
  const ask = async (text: string) => {
    await world.api.send({ s: "s", text });
    return asked();
  };
  const choose = (prompt: Prompt, wanted: Effect | RegExp, text?: string) => {
    const option = prompt.options.find(({ effect, label }) =>
      typeof wanted === "string" ? effect === wanted : wanted.test(label),
    );
    return world.api.answer({ s: "s", prompt: prompt.id, option: option!.id, text });
  };
  const done = () => world.session("s", ({ reason, sends }) => reason === "done" && sends.length === 0);
  const effects = ({ options }: Prompt) => options.map(({ effect }) => effect).join(" ");

  describe.each(AGENTS)("in %s", (agent) => {
    test("a command is shown whole and runs once allowed; the first answer wins", async () => {
      const command = `touch made && echo '${Array.from({ length: 50 }, (_, line) => `  Do you want to proceed? ${line}`).join("\n")}' > note`;
      world.model.on("long command", [{ tools: [{ shell: command, approval: true }] }]);
      const { cwd } = await start(agent);
      const prompt = await ask("long command");
      expect(prompt).toMatchObject({ kind: "command", subject: command, text: expect.stringContaining(command) });
      expect(effects(prompt)).toMatch(/^allow (allow-always )*deny$/);
      expect(existsSync(join(cwd, "made"))).toBe(false);

      const [first, second] = await Promise.allSettled([
        choose(prompt, "allow"),
        world.api.getSession({ s: "s" }).then(() => choose(prompt, "deny")),
      ]);
      expect([first.status, second]).toEqual([
        "fulfilled",
        { status: "rejected", reason: refusal(409, "prompt_gone") },
      ]);
      await done();
      await until(() => existsSync(join(cwd, "made")));
      const [latest] = (await world.api.listAnswers()).answers;
      expect(latest).toMatchObject({ session: { name: "s" }, asked: prompt.text, effect: "allow", from: "127.0.0.1" });
    });

    test("an answer never lands on the next prompt with the same words, and a denial runs nothing", async () => {
      const step = { tools: [{ shell: "echo x >> count", approval: true }] };
      world.model.on("twice", [step, step]);
      const { cwd, tmux } = await start(agent);
      const first = await ask("twice");
      await world.pressUntil(tmux.pane, "Enter", () => existsSync(join(cwd, "count")));
      await expect(choose(first, "allow")).rejects.toEqual(refusal(409, "prompt_gone"));
      const second = await asked(first);
      expect(second.text).toBe(first.text);
      await expect(world.api.answer({ s: "s", prompt: second.id, option: "9" })).rejects.toEqual(
        refusal(400, "no_option"),
      );

      await choose(second, "deny");
      await world.session("s", ({ status, prompt }) => status === "idle" && !prompt);
      expect(readFileSync(join(cwd, "count"), "utf8")).toBe("x\n");
      const answers = (await world.api.listAnswers({ limit: 2 })).answers;
      expect(answers).toMatchObject([{ effect: "deny" }, { answer: null, from: "the terminal" }]);
    });

    test("an edit is shown as its diff", async () => {
      world.model.on("edit it", [
        { tools: [{ read: "a.txt" }] },
        { tools: [{ edit: "a.txt", from: "two", to: "TWO" }] },
      ]);
      const { cwd } = await start(agent, agent === "codex" ? "read-only" : undefined);
      await ask("edit it");
      const prompt = (await world.session("s", (session) => session.prompt?.diffs)).prompt!;
      expect(prompt).toMatchObject({
        kind: "edit",
        diffs: [{ path: expect.stringMatching(/a\.txt$/), patch: "@@\n-two\n+TWO" }],
      });
      expect(effects(prompt)).toBe("allow allow-always deny");
      await choose(prompt, "allow");
      await done();
      expect(readFileSync(join(cwd, "a.txt"), "utf8")).toBe("one\nTWO\n");
    });

    test("the trust dialog is a choice, and the agent starts once it is made", async () => {
      const { path } = await world.api.makeFolder({ path: `${world.root}/new-${agent}` });
      await run("git", ["init", path], world.env);
      await start(agent, undefined, path);
      const prompt = await ask("after trusting");
      expect([prompt.kind, prompt.question, effects(prompt)]).toEqual([
        "startup",
        "Trust this folder?",
        "choice choice",
      ]);
      await choose(prompt, /I trust|Trust and continue/);
      await world.entry("s", ({ text }) => text === "Reply to: after trusting");
    });

    test("an unknown dialog is a prompt with its screen, and is worked with keys", async () => {
      await start(agent);
      await world.talk("s", "warm up");
      await world.api.send({ s: "s", text: "/model" });
      const prompt = (await world.session("s", (session) => session.prompt?.screen)).prompt!;
      expect(prompt).toMatchObject({ kind: "unknown", options: [] });
      expect((await world.api.explain({ s: "s" })).because).toBe("A dialog is on its screen.");
      await expect(world.api.press({ s: "s", prompt: "earlier", key: "enter" })).rejects.toEqual(
        refusal(409, "prompt_gone"),
      );
      await world.api.press({ s: "s", prompt: prompt.id, key: "escape" });
      await world.session("s", (session) => !session.prompt);
    });
  });

  test("a prompt never looks smaller than it is: an overwrite shows what is lost, and a tiny pane gets keys", async () => {
    world.model.on("overwrite", [{ tools: [{ read: "a.txt" }] }, { tools: [{ write: "a.txt", content: "new\n" }] }]);
    world.model.on("cramped", [{ tools: [{ shell: `touch first; echo ${"a".repeat(40)} > second` }] }]);
    const { tmux } = await start("claude");
    const overwrite = await ask("overwrite");
    expect([overwrite.diffs, overwrite.subject]).toEqual([undefined, expect.stringMatching(/-one[^]*-two[^]*\+new/)]);
    await choose(overwrite, "deny");
    await world.tmux("resize-window", "-t", tmux.pane, "-x", "32", "-y", "10");
    await world.api.send({ s: "s", text: "cramped" });
    expect((await world.session("s", ({ prompt }) => prompt)).prompt).toMatchObject({ kind: "unknown", options: [] });
  });

  test("Claude's prompt keeps a command's empty lines, and never shows one edit's diff for another", async () => {
    const command = "touch 'Fix the bug\n\nLonger text' && touch x";
    const long = `START${" foo();".repeat(400)}`;
    world.model.on("empty line", [{ tools: [{ shell: command }] }]);
    const edits = [
      { edit: "m.js", from: long, to: `wipe();${" bar();".repeat(400)}` },
      { edit: "m.js", from: "v1", to: "v2" },
    ];
    world.model.on("two edits", [{ tools: [{ read: "m.js" }] }, { tools: edits }]);
    await start("claude", undefined, world.project("edits", { "m.js": `${long}\n// v1\n` }));
    const prompt = await ask("empty line");
    expect(prompt.subject).toBe(command);
    await choose(prompt, "deny");
    const first = await ask("two edits");
    expect([first.kind, first.diffs, first.subject]).toEqual([
      "edit",
      undefined,
      expect.stringContaining("off the screen"),
    ]);
  });

  test("Codex's prompt says where a command runs, and never shows a script's earlier patch", async () => {
    const patch = (body: string) =>
      `await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n${body}\n*** End Patch`)})`;
    const deletion =
      'await tools["apply_patch"](["*** Begin Patch", "*** Delete File: a.txt", "*** End Patch"].join("\\n"))';
    const elsewhere = {
      cmd: "touch here",
      workdir: world.home,
      sandbox_permissions: "require_escalated",
      justification: "why",
    };
    world.model.on("two patches", [
      { tools: [{ script: `${patch("*** Update File: a.txt\n@@\n-two\n+TWO")}; ${deletion}` }] },
    ]);
    world.model.on("elsewhere", [{ tools: [{ script: `await tools.exec_command(${JSON.stringify(elsewhere)})` }] }]);
    await start("codex", "read-only");
    const first = await ask("two patches");
    await choose(first, "allow");
    const second = await asked(first);
    expect([second.diffs, second.subject]).toEqual([undefined, expect.stringMatching(/^• Deleted a\.txt/)]);
    await choose(second, "deny");
    expect((await ask("elsewhere")).question).toContain(`It runs in ${world.home}.`);
  });

  test("two equal calls of one Codex script take an answer each", async () => {
    const call =
      'tools.exec_command({ cmd: "echo x >> count", sandbox_permissions: "require_escalated", justification: "why" })';
    world.model.on("parallel", [{ tools: [{ script: `await Promise.all([${call}, ${call}])` }] }]);
    const { cwd, tmux } = await start("codex");
    const first = await ask("parallel");
    await world.pressUntil(tmux.pane, "Enter", (screen) => screen.includes("You approved"));
    await expect(choose(first, "allow")).rejects.toEqual(refusal(409, "prompt_gone"));
    await choose(await asked(first), "allow");
    await done();
    expect(readFileSync(join(cwd, "count"), "utf8")).toBe("x\nx\n");
  });

  test("Claude's plan is shown, and allowing it does not switch to auto mode", async () => {
    world.model.on("plan it", [{ tools: [{ propose: "# Plan\n\n1. Do **it**\n" }] }, { tools: [{ propose: true }] }]);
    const { tmux } = await start("claude", "plan");
    const prompt = await ask("plan it");
    expect([prompt.kind, prompt.subject, effects(prompt)]).toEqual([
      "plan",
      "# Plan\n\n1. Do **it**\n",
      "allow-always allow choice",
    ]);
    await choose(prompt, "allow");
    await done();
    expect(await world.screen(tmux.pane)).toContain("manual mode");
  });

  test("Codex's plan is shown, and allowing it starts the work", async () => {
    world.model.on("in plan mode", [{ text: "<proposed_plan>\n# Plan\n1. Do it\n</proposed_plan>\n" }]);
    await start("codex");
    await world.talk("s", "warm up");
    await world.api.send({ s: "s", text: "/plan" });
    const plan = await ask("in plan mode");
    expect([plan.kind, plan.subject, effects(plan)]).toEqual([
      "plan",
      expect.stringContaining("1. Do it"),
      "allow choice deny",
    ]);
    await choose(plan, "allow");
    await world.entry("s", ({ text }) => text === "Implement the plan.");
  });

  test("a key on a login screen is not in the prompt, nor in anything stored", async () => {
    const key = "sk-ant-dummy-0123456789abcdefghijklmnop";
    const pane = await world.byHand(
      "s",
      world.project("key"),
      "env",
      "-u",
      "ANTHROPIC_AUTH_TOKEN",
      `ANTHROPIC_API_KEY=${key}`,
      "claude",
    );
    const prompt = await asked();
    expect(await world.screen(pane)).toContain(key.slice(-20));
    expect([prompt.kind, prompt.question]).toEqual(["startup", "Do you want to use this API key?"]);
    await choose(prompt, /^No/);
    expect(JSON.stringify([await world.hub.listEvents(), await world.api.listAnswers()])).not.toContain(key.slice(-20));
  });

  test("the CLI shows a prompt, answers it, and says who did", async () => {
    world.model.on("from a script", [{ tools: [{ shell: "touch scripted" }] }]);
    const { cwd } = await start("claude");
    await ask("from a script");
    expect((await world.cli(["answer", "s"])).stdout).toMatch(/ {4}touch scripted\n\n1 +allow +Yes\n/);
    expect((await world.cli(["why", "s"])).stdout).toMatch(/Claude Code says +waiting/);
    expect((await world.cli(["answer", "s", "allow", "--prompt", "earlier"])).stderr).toContain(
      "has been answered, or has changed",
    );
    expect((await world.cli(["answer", "s", "Allow"])).code).toBe(0);
    await until(() => existsSync(join(cwd, "scripted")));
    expect((await world.cli(["answers", "--last", "1"])).stdout).toMatch(
      /s +Yes +The CLI or a program from 127.0.0.1 +Do you want to proceed\? touch scripted/,
    );
  });
});
