import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { AGENTS, useWorld } from "../harness/suite.ts";
import { until } from "../harness/world.ts";

const world = useWorld({ remote: true });

/** tmux kills the node after the first paste, and before it answers. The key is the message's first word. */
async function cutShort(s: string, text: string, meanwhile = async () => {}) {
  const kill = `set-hook -gu after-paste-buffer; run-shell "kill -9 ${world.nodeProcess!.pid}"`;
  await world.tmux("set-hook", "-g", "after-paste-buffer", kill);
  const id = text.split(" ")[0]!;
  expect(await world.api.send({ s, text, key: id })).toMatchObject({ id, state: "unconfirmed" });
  await world.stopHub();
  await meanwhile();
  await world.startHub();
  return until(async () => {
    const { state } = await world.api.send({ s, text, key: id });
    return state !== "queued" && state;
  });
}

describe("a node is killed between the paste and the Enter", () => {
  test("a shell runs the message once, and apart from the next, unless someone has used it since", async () => {
    const pane = await world.byHand("sh");
    const shows = (text: string) => until(async () => (await world.screen(pane)).endsWith(text));
    await shows("$");
    expect(await cutShort("sh", "echo one >> ran\n")).toBe("delivered");
    await world.api.send({ s: "sh", text: "echo two >> ran" });
    await until(() => readFileSync(`${world.home}/ran`, "utf8") === "one\ntwo\n");

    const retype = async () => {
      await world.tmux("send-keys", "-t", pane, "C-u", "half typed");
      await shows("$ half typed");
    };
    expect(await cutShort("sh", "printf three >> ran", retype)).toBe("unconfirmed");
    await shows("$ half typed");
    expect(await world.tmux("list-buffers")).toBe("");
  });

  test.each(AGENTS)("%s gets the message once, and then the next", async (agent) => {
    const { id } = await world.launch("agent", agent);
    await world.talk(id, "warm up");
    // Codex shows a placeholder for this. Claude would get it in several pastes.
    const long = agent === "codex" ? [`long ${"word ".repeat(400)}end`] : [];
    for (const text of ["short one", ...long]) {
      expect(await cutShort(id, text)).toBe("delivered");
      await world.entry(id, (entry) => entry.text.startsWith(`Reply to: ${text.slice(0, 9)}`));
    }
    await world.talk(id, "next");
    const { entries } = await world.api.chat({ s: id });
    const prompts = entries.flatMap(({ kind, text }) => (kind === "user" ? text : []));
    expect(prompts).toEqual(["warm up", "short one", ...long, "next"]);
  });

  test("what a person has added to an agent's box since is not sent", async () => {
    const { id, tmux } = await world.launch("agent", "claude");
    const add = async () => {
      await until(async () => (await world.screen(tmux.pane)).includes("delete it"));
      await world.tmux("send-keys", "-t", tmux.pane, "-l", " not");
      await until(async () => (await world.screen(tmux.pane)).includes("delete it not"));
    };
    expect(await cutShort(id, "delete it", add)).toBe("unconfirmed");
    expect((await world.api.send({ s: id, text: "next" })).reason).toContain("There is a draft");
  });
});
