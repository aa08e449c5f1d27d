import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MESSAGE_BYTES } from "../../shared/model/limits.ts";
import { run } from "../../shared/server/programs.ts";
import { AGENTS, latch, PNG, refusal, useWorld } from "../harness/suite.ts";
import { ENVIRONMENTS, until } from "../harness/world.ts";

describe.each(ENVIRONMENTS)("sending, with $setting", ({ hostile }) => {
  const world = useWorld({ hostile });
  const heard = (text: string) => world.model.prompts.filter((prompt) => prompt.text.includes(text));
  const prompts = async (s: string) =>
    (await world.api.chat({ s })).entries.flatMap(({ kind, text }) => (kind === "user" ? text : []));

  describe.each(AGENTS)("to %s", (agent) => {
    test("faults 6 and 8: awkward text reaches the model once, as written", async () => {
      const { id, cwd } = await world.launch("awkward", agent);
      const image = world.write("awkward/shot.png", PNG);
      const texts = [
        "- item",
        "a;",
        "Up",
        "ends in a backslash \\",
        "ask @a",
        "costs $ima",
        `"$(touch pwned)" #{pid} ~ 'q' \\n`,
        "one\n\n  two\nthree\nfour\n- five",
        "日本語 👩‍👩‍👧 é ü",
        "/etc/hosts looks wrong",
        "? what",
        "<bash-input>ls</bash-input>",
        image,
      ];
      for (const text of texts) {
        await world.talk(id, text);
        expect(world.model.prompts.at(-1)?.text.trimEnd()).toBe(text);
      }
      expect(await prompts(id)).toEqual(texts);
      await world.talk(id, "crlf\r\nline \x1b[201~\x03end");
      expect(world.model.prompts.at(-1)?.text.trimEnd()).toBe("crlf\nline [201~end");
      await world.talk(id, "marks \u200f\u202e and \ud800");
      expect(world.model.prompts.at(-1)?.text).toMatch(/^marks \p{Cf}* and \ufffd$/u);
      expect(existsSync(join(cwd, "pwned"))).toBe(false);
    });

    test("a message taller than a small pane arrives as typed", async () => {
      const { id, tmux } = await world.launch("small", agent);
      for (const rows of ["10", "11", "12"]) {
        await world.tmux("resize-window", "-t", tmux.pane, "-x", "45", "-y", rows);
        await world.talk(id, "after the resize");
        const text = `${"Please look at the failing login test. ".repeat(12)}\nsecond\n\nthird\n${rows} rows`;
        await world.talk(id, text);
        expect(world.model.prompts.at(-1)?.text).toBe(text);
      }
    });

    test("fault 7: 256 KB arrives whole, and a byte more is refused", async () => {
      const { id } = await world.launch("long", agent);
      const lines = Array.from(
        { length: 4000 },
        (_, index) => `${agent} line ${index}: ${"word ".repeat(index % 23)}é`,
      );
      const text = Buffer.from(lines.join("\n"))
        .subarray(0, MESSAGE_BYTES - 8)
        .toString()
        .replace(/\ufffd$/, "");
      const full = text + ".".repeat(MESSAGE_BYTES - Buffer.byteLength(text));
      expect(await world.api.send({ s: id, text: full })).toMatchObject({
        state: expect.stringMatching(/delivered|queued/),
      });
      await world.session(id, ({ reason, sends }) => reason === "done" && sends.length === 0);
      expect(heard(`${agent} line 0:`).map((prompt) => prompt.text.trimEnd() === full)).toEqual([true]);
      await expect(world.api.send({ s: id, text: `${full}.` })).rejects.toThrow("longer than the limit of 256 KB");
    });

    test("fault 9: a send leaves copy mode; a burst keeps its order; a repeated key sends nothing", async () => {
      const { id, tmux } = await world.launch("burst", agent);
      await world.talk(id, "warm up");
      await world.tmux("copy-mode", "-t", tmux.pane);
      const twice = () => world.api.send({ s: id, text: "first\nsecond", key: "k1" });
      const receipts = await Promise.all([twice(), twice()]);
      expect(receipts).toEqual([{ id: receipts[0].id, state: "delivered" }, receipts[0]]);
      await expect(world.api.send({ s: id, text: "other", key: "k1" })).rejects.toEqual(refusal(409, "key_reused"));
      for (const text of ["again", "again", "last"])
        expect((await world.api.send({ s: id, text })).state).toBe("delivered");
      await world.entry(id, ({ kind, text }) => kind === "assistant" && text.includes("last"));
      expect((await prompts(id)).join("\n")).toBe("warm up\nfirst\nsecond\nagain\nagain\nlast");
    });

    test("fault 10: a message waits behind an approval and a killed hub, and approves nothing", async () => {
      world.model.on("risky", [{ tools: [{ shell: "touch approved", approval: true }] }]);
      const { id, cwd, tmux } = await world.launch("approval", agent, { prompt: "do the risky thing" });
      await world.session(id, ({ reason, detail }) => reason === "prompt" && detail === "Run touch approved");
      const text = `no, don't, ${agent}`;
      const receipt = await world.api.send({ s: id, text });
      expect(receipt).toMatchObject({ state: "queued", reason: "Waiting for an answer to the open prompt." });
      const cancelled = await world.api.send({ s: id, text: "never mind" });
      await world.api.dropSend({ s: id, id: cancelled.id });

      await world.stopHub("SIGKILL");
      await world.startHub();
      await world.session(id, ({ reason, sends }) => reason === "prompt" && sends.length === 1);
      await world.tmux("send-keys", "-t", tmux.pane, "Escape");
      await until(async () => (await world.api.getSend({ s: id, id: receipt.id })).state === "delivered");
      await world.session(id, ({ reason }) => reason === "done");
      expect([heard(text).length, heard("never mind").length, existsSync(join(cwd, "approved"))]).toEqual([
        1,
        0,
        false,
      ]);
    });

    test("fault 10: a first prompt waits behind a start-up dialog", async () => {
      const { path } = await world.api.makeFolder({ path: `${world.root}/untrusted-${agent}` });
      await run("git", ["init", path], world.env);
      const { id, tmux } = await world.api.launch({ cwd: path, preset: agent, prompt: "after the dialog" });
      await world.session(
        id,
        ({ reason, detail, sends }) => reason === "prompt" && detail === "Trust this folder?" && sends[0]?.reason,
      );
      // Claude puts the highlight back on "No" if it is moved just after the dialog opens.
      let steady = 0;
      const onYes = (screen: string) => (steady = screen.includes("❯ Yes") ? steady + 1 : 0) === 15;
      if (agent === "claude") await world.pressUntil(tmux.pane, "Down", onYes);
      await world.pressUntil(tmux.pane, "Enter", (screen) => !screen.includes("Trust this folder?"));
      await world.entry(id, ({ text }) => text === "Reply to: after the dialog");
    });

    test("a message waits behind a draft, and never joins it", async () => {
      const { id, tmux } = await world.launch("draft", agent);
      await world.talk(id, "warm up");
      await world.tmux("send-keys", "-t", tmux.pane, "-l", "x");
      await until(async () => /[❯›]\sx/.test(await world.screen(tmux.pane)));
      expect(await world.api.send({ s: id, text: "mine" })).toMatchObject({
        state: "queued",
        reason: expect.stringContaining("draft"),
      });
      await world.tmux("send-keys", "-t", tmux.pane, "BSpace");
      await world.entry(id, ({ text }) => text === "Reply to: mine");
      expect(await prompts(id)).toEqual(["warm up", "mine"]);
    });

    test("fault 11: the shell behind a dead agent gets no message", async () => {
      const cwd = world.project("crash");
      const pane = await world.byHand("crash", cwd);
      await world.type(pane, agent === "codex" ? "codex --no-daemon" : agent);
      const { id } = await world.session(pane, ({ conversation }) => conversation);
      await world.talk(id, "remember me");
      await world.tmux("send-keys", "-t", pane, "-l", "x");
      await until(async () => /[❯›]\sx/.test(await world.screen(pane)));
      const held = await world.api.send({ s: id, text: "touch leaked" });
      await world.killForeground(pane);

      await expect(world.api.send({ s: id, text: "touch leaked" })).rejects.toEqual(refusal(409, "agent_exited"));
      await world.session(id, (session) => session.agent === agent && session.reason === "exited");
      expect(await world.api.getSend({ s: id, id: held.id })).toMatchObject({ state: "refused", text: "touch leaked" });
      expect(await prompts(id)).toEqual(["remember me"]);
      expect(existsSync(join(cwd, "leaked"))).toBe(false);

      // The user's shell keeps its pane.
      expect((await world.api.resume({ s: id })).name).toBe("crash-2");
      await world.entry("crash-2", ({ text }) => text === "remember me");
      await world.session(id, (session) => session.agent === "shell" && !session.reason);
    });

    test("fault 26: a message sent during a turn is confirmed, and shows once", async () => {
      const cwd = world.project("busy", { wait: "", "wait.sh": "while test -e wait; do sleep 0.1; done" });
      const [tool, text] = [join(cwd, "wait"), latch()];
      world.allow("Bash(sh wait.sh)");
      world.model.on("slow tool", [{ tools: [{ shell: "sh wait.sh" }] }]);
      world.model.on("slow text", [{ text: "Thinking aloud.", hold: text }]);
      const { id } = await world.launch("busy", agent, { prompt: "slow tool" });
      await world.entry(id, (entry) => entry.kind === "tool" && entry.state === "running");
      expect((await world.api.send({ s: id, text: "during the tool" })).state).toBe("delivered");
      rmSync(tool);
      await world.session(id, ({ reason }) => reason === "done");

      await world.api.send({ s: id, text: "slow text" });
      await until(() => heard("slow text").length);
      expect((await world.api.send({ s: id, text: "during the text" })).state).toBe("delivered");
      text.open();
      await world.entry(id, (entry) => entry.text === "Reply to: during the text");
      expect(await prompts(id)).toEqual(["slow tool", "during the tool", "slow text", "during the text"]);
    });
  });

  test("the owner's words arrive as typed, and others' as one paste that Claude marks", async () => {
    const { id } = await world.launch("marked", "claude");
    const text = "a\nb\nc\nd\ne";
    await world.talk(id, text);
    expect(world.model.prompts.at(-1)?.text).not.toContain("pasted_content");
    expect((await world.api.send({ s: id, text: `${text}\nf`, pasted: true })).state).toBe("delivered");
    await until(() => heard("d\ne\nf").length);
    expect(heard("d\ne\nf")[0]?.text).toContain("<pasted_content");
    expect(await prompts(id)).toEqual([text, `${text}\nf`]);
    await expect(world.api.send({ s: id, text: "!ls", pasted: true })).rejects.toEqual(refusal(400, "pasted_command"));
    await expect(world.api.send({ s: id, text: " \n" })).rejects.toEqual(refusal(400, "empty"));
  });

  test("a waiting message does not go to the next agent in the same pane", async () => {
    const pane = await world.byHand("twice", world.project("twice"));
    await world.type(pane, "claude");
    const { id } = await world.session(pane, ({ conversation }) => conversation);
    await world.talk(id, "warm up");
    await world.pressUntil(pane, "C-z", (screen) => screen.includes("Stopped"));
    const held = await world.api.send({ s: id, text: "yes, delete them all" });
    expect(held).toMatchObject({ state: "queued", reason: expect.stringContaining("suspended") });
    await world.type(pane, "claude");
    await world.session(id, ({ sends }) => sends[0]?.state === "refused");
    await world.api.dropSend({ s: id, id: held.id });
    await world.talk(id, "hello");
    expect(heard("delete them all")).toEqual([]);
  });

  test("a message whose session ends while it waits is refused, and its text can still be had", async () => {
    const { path } = await world.api.makeFolder({ path: `${world.root}/stranded` });
    const { id, tmux } = await world.api.launch({ cwd: path, preset: "claude", prompt: "keep me" });
    await world.session(id, ({ reason }) => reason === "prompt");
    await world.tmux("kill-pane", "-t", tmux.pane);
    const sends = async () =>
      JSON.parse((await world.cli(["queue", `${world.nodeName}/${id}`, "--json"])).stdout).sends;
    await expect
      .poll(sends, { timeout: 10_000 })
      .toMatchObject([{ state: "refused", reason: "The session ended.", text: "keep me" }]);
  });

  test("a slash command that Codex would refuse during a turn waits for its end", async () => {
    const reply = latch();
    world.model.on("keep going", [{ wait: reply, text: "Over." }]);
    const { id } = await world.launch("commands", "codex", { prompt: "keep going" });
    await until(() => heard("keep going").length);
    await world.session(id, ({ status, sends }) => status === "working" && sends.length === 0);
    await until(async () => (await world.api.explain({ s: id })).because.startsWith("The CLI says"));
    expect(await world.api.send({ s: id, text: "/compact" })).toMatchObject({
      state: "queued",
      reason: "Waiting for the turn to end.",
    });
    reply.open();
    await world.entry(id, (entry) => entry.kind === "notice" && entry.topic === "compaction");
  });

  test("a command that Codex does not know is refused, and taken out of its box", async () => {
    const { id, tmux } = await world.launch("unknown", "codex");
    await world.talk(id, "warm up");
    await expect(world.api.send({ s: id, text: "/nope x" })).rejects.toEqual(refusal(409, "refused"));
    expect(await world.screen(tmux.pane)).not.toContain("› /nope");
  });

  test("fault 7: a line that a terminal in line mode would cut is refused", async () => {
    await world.api.launch({ name: "cat", cwd: "~", command: "cat" });
    await expect(world.api.send({ s: "cat", text: "x".repeat(6000) })).rejects.toEqual(refusal(409, "line_too_long"));
  });
});
