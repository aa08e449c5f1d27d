import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ENVIRONMENTS } from "../harness/world.ts";
import { PHONE } from "./browser.ts";
import { shows, soon, useDashboard } from "./dashboard.ts";

const CASES = ENVIRONMENTS.flatMap((each) => (["claude", "codex"] as const).map((agent) => ({ ...each, agent })));

describe.each(CASES)("the real $agent under $setting", ({ agent, hostile }) => {
  const { world, open } = useDashboard({ hostile });

  test("create, send, reply, tool call, typing in the terminal, reload, stop", async () => {
    world.project("shop", { "prices.txt": "pears cost 3\n" });
    world.model.on("What do pears cost", [{ tools: [{ shell: "cat prices.txt" }] }, { text: "Pears cost **three**." }]);
    const { page, button, chat, answers, terminal, say, choose, row } = await open();

    await page.getByRole("link", { name: "New session" }).click();
    if (world.remote) await page.getByRole("combobox", { name: "Machine" }).selectOption(world.nodeName);
    await page.getByRole("radio", { name: agent }).check();
    await page.getByRole("textbox", { name: "Folder" }).fill("~/shop/");
    await shows(page.getByRole("dialog"), "Permissions in force here");
    await button("Start session").click();
    await page.getByRole("heading", { name: "shop" }).waitFor();

    await say("What do pears cost?");
    await shows(chat, "What do pears cost?");
    await shows(chat.locator("strong"), "three");
    expect(await chat.getByText("What do pears cost?").count()).toBe(1);
    await chat.getByRole("button", { name: /cat prices.txt/ }).click();
    await shows(chat, "pears cost 3");

    await page.locator(".room").click();
    await page.keyboard.type("typed in the terminal", { delay: 30 });
    await shows(terminal, "typed in the terminal");
    await page.keyboard.press("End");
    await page.keyboard.press("Enter");
    await answers("Reply to: typed in the terminal");

    await page.reload();
    await shows(chat, "Pears cost three.");
    await shows(terminal, "Reply to: typed in the terminal");

    await world.session("shop", ({ status }) => status === "idle");
    await row("shop").getByText("Idle").waitFor();
    await choose("Stop");
    await soon(() => row("shop").count()).toBe(0);
    expect((await world.api.listSessions()).sessions.map(({ name }) => name)).not.toContain("shop");
  });

  test("fault 23: two agents started by hand in one folder each show their own conversation", async () => {
    const folder = world.project("shared");
    for (const name of ["left", "right"]) {
      await world.byHand(name, folder, agent);
      await world.session(name, (session) => session.agent === agent);
    }
    const { page, row, chat, answers, say, choose, button } = await open();
    for (const name of ["left", "right"]) {
      await row(name).click();
      await page.getByRole("heading", { name }).waitFor();
      await say(`I am on the ${name}`);
      await answers(`Reply to: I am on the ${name}`);
    }
    expect(await chat.innerText()).not.toContain("on the left");
    await row("left").click();
    await answers("Reply to: I am on the left");
    expect(await chat.innerText()).not.toContain("on the right");

    await choose("Stop");
    await shows(page.getByRole("dialog"), "closes only its pane");
    await button("Stop session").click();
    await soon(() => row("left").count()).toBe(0);
    expect((await world.api.getSession({ s: "right" })).agent).toBe(agent);
  });

  test("fault 10: a dialog holds a message, which can be edited, and is answered in the terminal", async () => {
    world.model.on("Make the file", [{ tools: [{ shell: "touch made", approval: true }] }, { text: "It is made." }]);
    await world.launch("asks", agent, { prompt: "Make the file" });
    const { page, button, chat, undelivered, terminal, say } = await open("asks");
    await button("Answer in the terminal").waitFor();
    await say("and a draft");
    await shows(undelivered, "Queued");
    await button("Edit").click();
    await page.getByRole("textbox", { name: "Queued message" }).fill("and then this");
    await button("Save").click();
    await shows(undelivered, "and then this");

    const made = join(world.home, "asks/made");
    expect(existsSync(made)).toBe(false);
    await button("Answer in the terminal").click();
    await shows(terminal, "touch made");
    await page.keyboard.press("Enter");
    // It may join the running turn, and then gets no answer of its own.
    await shows(chat.locator("article.user").last(), "and then this");
    await soon(() => existsSync(made)).toBe(true);
    expect(await chat.innerText()).not.toContain("and a draft");
  });

  test("an agent that has exited is resumed on its conversation, from a phone", async () => {
    const { tmux } = await world.launch("ends", agent);
    const { button, answers, composer } = await open("ends", PHONE);
    await composer.fill("one");
    await composer.press("Enter");
    await composer.pressSequentially("two");
    expect(await composer.inputValue()).toBe("one\ntwo");
    await button("Send").tap();
    await answers("Reply to: one");

    await world.type(tmux.pane, "/exit");
    await button("Resume").waitFor();
    expect(await composer.count()).toBe(0);
    await button("Resume").tap();
    await composer.fill("three");
    await button("Send").tap();
    await answers("Reply to: three");
    await answers("Reply to: one");
  });
});
