import { describe, expect, test } from "vitest";
import type { ChatFrame } from "../../shared/model/frames.ts";
import { listen } from "../harness/sockets.ts";
import { AGENTS, refusal, useWorld } from "../harness/suite.ts";
import { ENVIRONMENTS, until } from "../harness/world.ts";

describe.each(ENVIRONMENTS)("a pane's conversation, with $setting", ({ hostile }) => {
  const world = useWorld({ hostile });
  const prompts = async (s: string) =>
    (await world.api.chat({ s })).entries.flatMap((entry) =>
      entry.kind === "user" && !entry.command ? entry.text : [],
    );
  const byHand = async (name: string, cwd: string, ...command: string[]) => {
    const pane = await world.byHand(name, cwd, "env", ...command);
    return world.session(pane, ({ agent }) => agent !== "shell");
  };

  describe.each(AGENTS)("in %s", (agent) => {
    const command = agent === "codex" ? ["codex", "--no-daemon"] : ["claude"];

    test("faults 23 and 25: hand-started agents in one folder, or in lookalike folders, each show their own", async () => {
      const [cwd, lookalike] = [world.project(`${agent}_日本`), world.project(`${agent}-中文`)];
      const [one, two] = [await byHand("one", cwd, ...command), await byHand("two", cwd, ...command)];
      await world.talk(one.id, "first's words");
      await world.session(two.id, ({ conversation }) => conversation?.link === "exact");
      expect(await world.api.chat({ s: two.id })).toMatchObject({ entries: [], source: "empty" });
      const three = await byHand("three", lookalike, ...command);
      await world.talk(two.id, "second's words");
      await world.talk(three.id, "third's words");
      expect(await Promise.all([one, two, three].map(({ id }) => prompts(id)))).toEqual([
        ["first's words"],
        ["second's words"],
        ["third's words"],
      ]);
    });

    test.each(["launched", "hand-started"])(
      "fault 24: the chat follows /clear and /resume in a %s pane",
      async (how) => {
        const { id } =
          how === "launched"
            ? await world.launch("clear", agent)
            : await byHand("clear", world.project("clear"), ...command);
        const old = (await world.talk(id, "old words")).conversation!.id;
        const oldEntry = (await world.api.chat({ s: id })).entries[0]!.id;
        const chat = await listen<ChatFrame>(world, `/ws/sessions/${id}/chat`);
        expect((await world.api.send({ s: id, text: "/clear" })).state).toBe("delivered");
        await world.session(id, ({ conversation }) => conversation && conversation.id !== old);
        await world.talk(id, "new words");
        expect(await prompts(id)).toEqual(["new words"]);
        await until(() => JSON.stringify(chat.frames).includes("Reply to: new words"));
        expect(JSON.stringify(chat.frames.findLast(({ type }) => type === "page"))).not.toContain("old words");
        await expect(world.api.chat({ s: id, before: oldEntry })).rejects.toEqual(refusal(409, "conversation_changed"));

        await world.api.send({ s: id, text: `/resume ${old}` });
        await world.session(id, ({ conversation }) => conversation?.id === old);
        await world.talk(id, "back again");
        expect(await prompts(id)).toEqual(["old words", "back again"]);
        chat.close();
      },
    );

    test("fault 31: a fork shows its parent's history, and only what it did itself counts as its usage", async () => {
      const parent = await world.launch("parent", agent);
      const { conversation } = await world.talk(parent.id, "shared past");
      const fork =
        agent === "codex"
          ? ["codex", "fork", conversation!.id, "--no-daemon"]
          : ["claude", "--resume", conversation!.id, "--fork-session"];
      const child = await byHand("child", parent.cwd, ...fork);
      const forked = (await world.talk(child.id, "the fork's future")).conversation!.id;
      await world.talk(parent.id, "the parent's future");
      expect(await prompts(child.id)).toEqual(["shared past", "the fork's future"]);
      expect(await prompts(parent.id)).toEqual(["shared past", "the parent's future"]);
      if (agent === "claude") return;
      const { stdout } = await world.cli(["transcript", world.transcript(forked), "--summary", "--json"]);
      expect(JSON.parse(stdout).tokens).toEqual({ input: 2000, cacheRead: 22_000, cacheWrite: 0, output: 50 });
    });

    test("a rewind drops the abandoned turn", async () => {
      const { id, tmux } = await world.launch("rewind", agent);
      for (const text of ["kept", "dropped"]) await world.talk(id, text);
      const inBox = (screen: string) => /─\s*\n[❯›]\sdropped/.test(screen);
      if (agent === "claude") {
        await world.api.send({ s: id, text: "/rewind" });
        await world.pressUntil(tmux.pane, "Up", (screen) => /^ +❯ dropped/m.test(screen));
      } else
        await world.pressUntil(tmux.pane, "Escape", (screen) =>
          /to edit message|enter (to )?(edit|rewind)|↵/.test(screen),
        );
      await world.pressUntil(tmux.pane, "Enter", inBox);
      await world.pressUntil(tmux.pane, "C-u", (screen) => !inBox(screen));
      await world.talk(id, "instead");
      expect(await prompts(id)).toEqual(["kept", "instead"]);
    });
  });

  test("a Claude pane follows its conversation into the background, and its agents view takes no message", async () => {
    const { id, tmux } = await world.launch("parked", "claude");
    await world.talk(id, "before parking");
    await world.pressUntil(tmux.pane, "Left", (screen) => screen.includes("new session"));
    expect((await world.api.send({ s: id, text: "after parking" })).state).toBe("queued");
    await world.pressUntil(tmux.pane, "Escape", (screen) => !screen.includes("new session"));
    await world.entry(id, ({ text }) => text === "Reply to: after parking");
    expect(await prompts(id)).toEqual(["before parking", "after parking"]);
  });

  test("Codex panes on the shared daemon are told apart by what they show, and on a tie the user picks", async () => {
    const cwd = world.project("daemon");
    const ready = async (name: string) => {
      const session = await byHand(name, cwd, "codex");
      await until(async () => (await world.screen(session.tmux.pane)).includes("Ask Codex"));
      return session;
    };
    const [one, two] = [await ready("one"), await ready("two")];
    expect(await world.api.chat({ s: two.id })).toMatchObject({ entries: [], source: "pane" });

    // Both threads get the same name, prompt and reply, and a new hub has only that to go by.
    await world.stopHub();
    for (const { tmux } of [one, two]) {
      await world.type(tmux.pane, "alike");
      await until(async () =>
        (await world.tmux("display-message", "-p", "-t", tmux.pane, "#{pane_title}")).startsWith("A scripted talk"),
      );
    }
    await world.startHub();
    const { candidates, conversation } = await world.session(two.id, (session) => session.candidates?.length === 2);
    expect(conversation).toBeUndefined();
    // Thread ids sort by age.
    const [first, second] = candidates!.map(({ id }) => id).sort();
    await expect(world.api.pick({ s: two.id, conversation: "other" })).rejects.toEqual(refusal(409, "not_a_candidate"));
    expect((await world.api.pick({ s: two.id, conversation: second! })).conversation).toEqual({
      id: second,
      link: "picked",
    });
    expect((await world.api.getSession({ s: one.id })).conversation).toEqual({ id: first, link: "inferred" });

    // A third pane that is told the same does not take over another's thread.
    const three = await ready("three");
    expect([first, second]).not.toContain((await world.talk(three.id, "alike")).conversation!.id);

    await world.talk(two.id, "only the second");
    await world.talk(one.id, "only the first");
    expect([await prompts(one.id), await prompts(two.id)]).toEqual([
      ["alike", "only the first"],
      ["alike", "only the second"],
    ]);
  });
});
