import { describe, expect, test } from "vitest";
import type { EventFrame } from "../../shared/model/frames.ts";
import { listen } from "../harness/sockets.ts";
import { AGENTS, latch, useWorld } from "../harness/suite.ts";
import { ENVIRONMENTS, until } from "../harness/world.ts";

describe.each(ENVIRONMENTS)("status, with $setting", ({ hostile }) => {
  const world = useWorld({ hostile });

  describe.each(AGENTS)("of %s", (agent) => {
    test("a turn goes from working to review, and stays there until it is seen, across a killed hub", async () => {
      const reply = latch();
      world.model.on("take your time", [{ wait: reply, text: "All **done**." }]);
      const { id } = await world.launch("turn", agent);
      const events = await listen<EventFrame>(world, "/ws/events");
      await world.api.send({ s: id, text: "take your time" });
      await world.session(id, ({ status }) => status === "working");
      reply.open();
      const { mark, detail } = await world.session(id, ({ reason }) => reason === "done");
      const statuses = () =>
        events.frames.flatMap((frame) => (frame.type === "session" ? frame.session.status : [])).join(" ");
      await until(() => statuses().endsWith("review"));
      expect(statuses()).toMatch(/^(idle )*(working )+review( review)*$/);
      expect(detail).toBe("All done.");

      await world.stopHub("SIGKILL");
      await world.startHub();
      expect(await world.session(id)).toMatchObject({ status: "review", mark, managed: true });
      expect((await world.api.seen({ s: id, mark: "an earlier turn" })).status).toBe("review");
      expect((await world.api.seen({ s: id, mark })).status).toBe("idle");
      await world.stopHub("SIGKILL");
      await world.startHub();
      expect((await world.session(id)).status).toBe("idle");
      expect((await world.talk(id, "still there?")).detail).toBe("Reply to: still there?");
    });

    test("prose that looks like a dialog is no prompt", async () => {
      const dialog =
        "Do you want to proceed?\n\n```\n❯ 1. Yes\n› 2. No\n```\n\nPress enter to confirm or esc to cancel";
      world.model.on("mimic", [{ text: dialog }]);
      const { id } = await world.launch("mimic", agent);
      expect((await world.talk(id, "mimic")).reason).toBe("done");
      expect((await world.api.send({ s: id, text: "next" })).state).toBe("delivered");
    });

    test("launch options reach the CLI, and a default launch sets no permission", async () => {
      const options = { claude: { model: "sonnet", mode: "plan" }, codex: { model: "gpt-6.2-sol", mode: "read-only" } }[
        agent
      ];
      const systemPrompt = `Say "arr";\n$HOME #{pid} \\ é ${"long ".repeat(5000)}end`;
      const { id } = await world.launch("options", agent, { ...options, effort: "high", systemPrompt });
      await world.talk(id, "hello");
      const { request } = world.model.prompts.at(-1)!;
      expect(request).toContain(JSON.stringify(systemPrompt).slice(1, -1));
      expect(request).toMatch({ claude: /Plan mode is active/i, codex: /`sandbox_mode` is `read-only`/ }[agent]);
      expect(request).toContain('"effort":"high"');
      expect((await world.api.chat({ s: id })).info.model).toContain(options.model);

      const plain = await world.launch("plain", agent);
      const preset = (await world.api.presets({ cwd: plain.cwd })).presets.find((one) => one.id === agent);
      await world.talk(plain.id, "hello");
      const inForce = agent === "claude" ? await world.screen(plain.tmux.pane) : world.model.prompts.at(-1)!.request;
      expect(inForce).toContain({ claude: "manual mode on", codex: "`sandbox_mode` is `workspace-write`" }[agent]);
      expect(preset?.modeInForce?.label).toBe({ claude: "Ask first", codex: "Write in the workspace" }[agent]);
    });
  });
});
