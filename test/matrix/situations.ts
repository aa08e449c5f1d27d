/**
 * Every situation, on one real CLI. Each test names all the statuses that the hub may publish during it, in order.
 * `npm test` takes one pane of each CLI through them, and `npm run test:matrix` all four.
 */
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { latch, refusal } from "../harness/suite.ts";
import { until, World } from "../harness/world.ts";
import { addLab, Pane, type Setting } from "./pane.ts";

const SETTINGS = (["launched", "hand-started"] as const).flatMap((how) => [45, 120].map((width) => ({ how, width })));

/** The keys that take back a message which an interrupt has returned to the input box. */
const CLEAR_BOX = "C-u";

export function matrix(agent: Setting["agent"], usual: Omit<Setting, "agent">): void {
  const settings = process.env.TMUSTER_TEST_MATRIX ? SETTINGS : [usual];
  describe.each(settings)(`${agent}, $how at $width columns`, (setting) => situations({ agent, ...setting }));
}

function situations(setting: Setting): void {
  const { agent, how } = setting;
  const world = new World({ hostile: how === "hand-started" });
  let [pane, note, sound] = [new Pane(world, setting), "", false];
  const has = (file: string) => existsSync(join(pane.cwd, file));
  const run = (shell: string) => ({ tools: [{ shell, approval: true }] });
  const lastOutput = async () =>
    (await world.api.chat({ s: pane.s })).entries
      .flatMap((entry) => (entry.kind === "tool" ? entry.output : []))
      .at(-1);
  const turn = async () => {
    const { step, finish } = pane.ending();
    const text = await pane.begin(step);
    await finish();
    return text;
  };
  const clearBox = async (text: string) => {
    const { signals } = await world.api.explain({ s: pane.s });
    if (signals.some(({ value }) => value.includes("draft")))
      await world.pressUntil(pane.id, CLEAR_BOX, (screen) => !screen.split("\n").slice(-7).join().includes(text));
  };

  beforeAll(async () => {
    await world.start();
    note = addLab(world);
    await world.startHub();
  });
  // After a failure the next situation gets a new pane, so that each result stands by itself.
  beforeEach(async () => {
    if (!sound) {
      if (pane.s) await world.api.stop({ s: pane.s });
      pane = new Pane(world, setting);
      await pane.start();
      expect(pane.trail()).toMatch(/^idle$/);
    }
    sound = false;
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === "fail") return;
    await world.api.seen({ s: pane.s });
    await pane.is("idle");
    expect(pane.trail()).toMatch(/^(\w+ )?idle$/);
    expect(pane.conversations()).toEqual([expect.any(String)]);
    expect((await world.hub.readLogs({ level: "error" })).records).toEqual([]);
    sound = true;
  });
  afterAll(() => world.stop());

  test("a turn", async () => {
    const streaming = latch();
    const text = await pane.begin({ think: "Hm.", text: "All **done** here.\n\n", hold: streaming });
    await pane.linger();
    expect(pane.trail()).toBe("idle working");
    streaming.open();
    await pane.is("done", ({ detail }) => detail === "All done here.");
    expect([pane.trail(), await pane.prompts()]).toEqual(["working done", [text]]);
  });

  test("an approval allowed, and a running tool", async () => {
    writeFileSync(join(pane.cwd, "slow.sh"), "touch began; until [ -e may-end ]; do sleep 0.1; done");
    const { step, finish } = pane.ending();
    await pane.begin({ text: "Running it.", ...run("sh slow.sh") }, step);
    const prompt = await pane.asked("command");
    expect([prompt.subject, has("began")]).toEqual(["sh slow.sh", false]);
    await pane.choose(prompt, "allow");
    await until(() => has("began"));
    await pane.linger();
    expect(pane.trail()).toBe("idle working command working");
    await world.entry(pane.s, (entry) => entry.kind === "tool" && entry.state === "running");
    writeFileSync(join(pane.cwd, "may-end"), "");
    await finish();
    expect(pane.trail()).toBe("working done");
  });

  test("an approval denied", async () => {
    await pane.begin(run("touch denied"));
    await pane.choose(await pane.asked("command"), "deny");
    await pane.is("idle");
    await pane.linger();
    expect(pane.trail()).toMatch(/^idle working command (working )?idle$/);
    expect(has("denied")).toBe(false);
  });

  test("an approval answered at the keyboard", async () => {
    const { step, finish } = pane.ending();
    await pane.begin(run("touch typed"), step);
    const prompt = await pane.asked("command");
    await world.pressUntil(pane.id, "Enter", () => has("typed"));
    await expect(pane.choose(prompt, "deny")).rejects.toEqual(refusal(409, "prompt_gone"));
    await finish();
    expect(pane.trail()).toBe("idle working command working done");
    expect((await world.api.listAnswers()).answers[0]).toMatchObject({ asked: prompt.text, from: "the terminal" });
  });

  test("“no, don't” at an approval runs nothing, and is delivered after the answer", async () => {
    await pane.begin(run("touch unwanted"));
    const prompt = await pane.asked("command");
    const heard = world.model.prompts.length;
    expect((await world.api.send({ s: pane.s, text: "no, don't" })).state).toBe("queued");
    await pane.linger();
    expect([(await pane.asked("command")).id, world.model.prompts.length]).toEqual([prompt.id, heard]);
    await pane.choose(prompt, "deny");
    await pane.is("done", ({ detail, sends }) => detail === "Reply to: no, don't" && sends.length === 0);
    expect(pane.trail()).toMatch(/^idle working command (working )?(idle )?(working )?done$/);
    expect((await world.api.explain({ s: pane.s })).signals).not.toContainEqual({
      name: "Screen",
      value: expect.stringContaining("draft"),
    });
    expect([has("unwanted"), (await pane.prompts()).filter((text) => text === "no, don't").length]).toEqual([false, 1]);
  });

  test("an MCP approval", async () => {
    rmSync(note, { force: true });
    const { step, finish } = pane.ending();
    const words = "a note that is too long for one row of a narrow pane";
    await pane.begin({ tools: [{ mcp: words }] }, step);
    const prompt = await pane.asked("tool");
    expect(prompt.text.replace(/\s+/g, " ")).toContain(words);
    expect(prompt.options.map(({ effect }) => effect).join(" ")).toMatch(/^allow (allow-always )+deny$/);
    expect(existsSync(note)).toBe(false);
    await pane.choose(prompt, "allow");
    await finish();
    expect([pane.trail(), readFileSync(note, "utf8")]).toEqual(["idle working tool working done", words]);
  });

  test("a question", async () => {
    // Codex waits for an answer only in Plan mode.
    const switchMode = (on: boolean) =>
      agent === "codex" && world.pressUntil(pane.id, "BTab", (screen) => /Plan mode/.test(screen.slice(-200)) === on);
    await switchMode(true);
    const { step, finish } = pane.ending();
    const options = ["Red", "Green", "A rather long name for a shade of deep blue"];
    await pane.begin({ tools: [{ ask: "Which colour?", options }] }, step);
    const prompt = await pane.asked("question");
    expect(prompt.question).toBe("Which colour?");
    expect(prompt.options.slice(0, -1).map(({ label }) => label)).toEqual(options);
    await pane.choose(prompt, new RegExp(options.at(-1)!));
    await finish();
    expect([pane.trail(), await lastOutput()]).toEqual([
      "idle working question working done",
      expect.stringContaining(options.at(-1)!),
    ]);
    await switchMode(false);
  });

  if (agent !== "codex") {
    test("a question answered in words", async () => {
      const { step, finish } = pane.ending();
      await pane.begin({ tools: [{ ask: "Which shade?", options: ["Red", "Green", "Blue"] }] }, step);
      const prompt = await pane.asked("question");
      await expect(pane.choose(prompt, /^(Type|Enter a)/)).rejects.toEqual(refusal(400, "option_text"));
      await pane.choose(prompt, /^(Type|Enter a)/, "mauve; 1");
      await finish();
      expect([pane.trail(), await lastOutput()]).toEqual([
        "idle working question working done",
        expect.stringContaining("mauve; 1"),
      ]);
    });

    test("two questions at once", async () => {
      const { step, finish } = pane.ending();
      const options = ["Red", "A rather long name for a shade of deep blue"];
      await pane.begin({ tools: [{ ask: "Which wall?", also: "Which door?", options }] }, step);
      const first = await pane.asked("question");
      const second = (await pane.choose(first, /deep blue$/))!;
      expect([first.question, second.question]).toEqual(["Which wall?", "Which door?"]);
      await pane.choose((await pane.choose(second, /Red/))!, /^Submit/);
      await finish();
      expect([pane.trail(), await lastOutput()]).toEqual([
        "idle working question working done",
        expect.stringMatching(/deep blue[^]*Red/),
      ]);
    });

    test("a question with tick boxes", async () => {
      const { step, finish } = pane.ending();
      const options = ["Red", "Green", "Blue", "Black"];
      await pane.begin({ tools: [{ ask: "Which colours?", options, multiple: true }] }, step);
      let prompt = await pane.asked("question");
      expect(prompt.question).toBe("Which colours?");
      for (const label of [/Red/, /Black/]) prompt = (await pane.choose(prompt, label))!;
      expect(prompt.options.slice(0, 4).map(({ checked }) => checked)).toEqual([true, false, false, true]);
      prompt = (await pane.choose(prompt, /^(Type|Enter a)/, "mauve"))!;
      // OpenCode shows the answers for review first.
      if (agent === "opencode") prompt = (await pane.choose(prompt, /^Next$/))!;
      await pane.choose(prompt, /^(Submit|Done)$/);
      await finish();
      expect([pane.trail(), await lastOutput()]).toEqual([
        "idle working question working done",
        expect.stringContaining("Red, Black, mauve"),
      ]);
    });
  }

  test("fault 21: an interrupt in mid-stream", async () => {
    const text = await pane.begin({ text: "On and on.\n\n", hold: latch() });
    await pane.shows(/On and on/);
    await world.api.interrupt({ s: pane.s });
    await pane.is("idle");
    await pane.linger();
    expect(pane.trail()).toBe("idle working idle");
    expect((await world.api.chat({ s: pane.s })).entries.at(-1)).toMatchObject({ kind: "notice", topic: "interrupt" });
    await clearBox(text);
  });

  test("fault 21: an interrupt before the first token", async () => {
    const text = await pane.begin({ wait: latch() });
    await world.api.interrupt({ s: pane.s });
    await pane.is("idle");
    await pane.linger();
    expect(pane.trail()).toBe("idle working idle");
    await clearBox(text);
  });

  test("fault 22: an API error", async () => {
    await pane.begin({ fail: "error" });
    await pane.is("error", ({ detail }) => detail?.includes("refuses"));
    await pane.linger();
    expect(pane.trail()).toBe("idle working error");
  });

  test("fault 22: a usage limit", async () => {
    await pane.begin({ fail: "limit" });
    const { prompt, detail } = await pane.is("limit");
    await pane.linger();
    expect([pane.trail(), detail]).toEqual(["idle working limit", expect.stringMatching(/limit/)]);
    if (agent === "gemini") {
      await pane.choose(prompt!, /^Stop$/);
      await pane.is("limit", (session) => !session.prompt);
      expect(pane.trail()).toMatch(/^limit( working limit)?$/);
    }
    // It would try again by itself in two hours.
    if (agent === "opencode") {
      expect(await world.api.seen({ s: pane.s })).toMatchObject({ status: "idle", reason: "limit" });
      await world.api.interrupt({ s: pane.s });
      await pane.is("idle", (session) => session.detail === "Interrupted" && !session.reason);
      expect(pane.trail()).toMatch(/^limit idle( working idle)?$/);
    }
  });

  if (agent === "opencode") {
    test("a rate limit, once its short retries have run out", async () => {
      await pane.begin({ fail: "throttle" });
      await pane.is("limit");
      expect(pane.trail()).toBe("idle working limit");
      await world.entry(pane.s, (entry) => entry.kind === "notice" && entry.topic === "limit");
    });
  }

  test("/clear", async () => {
    await turn();
    const old = (await world.api.seen({ s: pane.s })).conversation!;
    await pane.is("idle");
    pane.trail();
    await world.api.send({ s: pane.s, text: "/clear" });
    await pane.is("idle", ({ conversation }) => conversation?.id !== old.id);
    await pane.linger();
    // A CLI can say that it is busy while it clears.
    expect([pane.trail(), await pane.prompts()]).toEqual([expect.stringMatching(/^idle( working idle)?$/), []]);
    pane.conversations();
    const text = await turn();
    expect([pane.trail(), await pane.prompts()]).toEqual(["idle working done", [text]]);
  });

  test("a crash in a turn, and a resume", async () => {
    const before = await turn();
    const reply = latch();
    await pane.begin({ wait: reply, text: "Nobody watched this." });
    const { conversation } = await pane.is("working");
    await expect(world.api.resume({ s: pane.s })).rejects.toEqual(refusal(409, "not_exited"));
    await world.killForeground(pane.id);
    await pane.is("exited");
    expect([pane.trail(), await pane.prompts()]).toEqual([
      "idle working done working exited",
      expect.arrayContaining([before]),
    ]);
    expect(await world.api.seen({ s: pane.s })).toMatchObject({ status: "idle", reason: "exited", agent });

    await pane.resume();
    // The turn has gone on in Codex's shared daemon.
    if (agent === "codex" && how === "hand-started") {
      await pane.is("working");
      reply.open();
      await pane.is("done");
      expect(pane.trail()).toBe("idle working done");
      await world.api.seen({ s: pane.s });
    }
    const after = await turn();
    expect(pane.trail()).toMatch(/^(exited |done )?idle working done$/);
    expect(await pane.prompts()).toEqual(expect.arrayContaining([before, after]));
    expect((await pane.is("done")).conversation?.id).toBe(conversation?.id);
    expect(world.model.prompts.at(-1)?.request).toContain(before);
  });
}
