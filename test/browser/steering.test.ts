import { expect, test } from "vitest";
import { PHONE } from "./browser.ts";
import { shows, soon, useDashboard } from "./dashboard.ts";

const { world, open } = useDashboard();

test("a failed turn is retried with a tap, and the menu compacts and forks", async () => {
  world.model.on("flaky", [{ fail: "error" }]);
  await world.launch("flaky", "codex", { prompt: "flaky job" });
  const { page, chat, button, answers, choose } = await open("flaky", PHONE);
  await button("Retry").waitFor();
  world.model.on("flaky", [{ text: "It worked." }]);
  await button("Retry").tap();
  await answers("It worked.");
  expect(await button("Retry").count()).toBe(0);
  await choose("Compact");
  await shows(chat, "ompacted");
  await choose("Fork");
  await page.getByRole("heading", { name: "flaky-fork" }).waitFor();
  await answers("It worked.");
});

test("a slash completes the agent's commands, the project's own too, and Enter sends only a whole one", async () => {
  world.project("slash", {
    ".claude/commands/deploy.md": "---\ndescription: Ship <b>it</b>\n---\nDeploy to $ARGUMENTS",
  });
  await world.launch("slash", "claude");
  const { page, composer } = await open("slash");
  await composer.fill("/");
  await page.getByRole("option", { name: /compact/ }).waitFor();
  await composer.pressSequentially("DEP");
  await shows(page.getByRole("listbox"), "Ship <b>it</b>");
  await composer.press("Enter");
  expect(await composer.inputValue()).toBe("/deploy ");
  await composer.pressSequentially("staging");
  await composer.press("Enter");
  await soon(() => world.model.prompts.at(-1)?.request).toContain("Deploy to staging");
});

test("a queued message is edited in its place, and an edit that comes too late is kept as a draft", async () => {
  const { tmux } = await world.launch("queue", "claude");
  await world.pressUntil(tmux.pane, "x", (screen) => /❯.x/.test(screen));
  for (const text of ["first", "second"]) await world.api.send({ s: "queue", text });
  const { page, button, undelivered, composer } = await open("queue");
  const field = page.getByRole("textbox", { name: "Queued message" });
  await button("Edit").first().click();
  await field.fill("first, reworded");
  await button("Save").click();
  await soon(() => undelivered.innerText()).toMatch(/first, reworded[^]*second/);

  await button("Edit").last().click();
  await field.fill("second thoughts");
  await world.tmux("send-keys", "-t", tmux.pane, "C-u");
  await button("Keep as a draft").click();
  expect(await composer.inputValue()).toBe("second thoughts");
  await world.entry("queue", ({ text }) => text === "second");
});

test("one message goes to the chosen agents only, each with its receipt", async () => {
  await Promise.all(["team-a", "team-b", "loner"].map((name) => world.launch(name, "claude")));
  const { page, button } = await open();
  await page.keyboard.press("m");
  await page.getByRole("textbox", { name: "Message", exact: true }).fill("all hands");
  await page.getByRole("searchbox", { name: "Filter agents" }).fill("team-");
  await button("Choose all").click();
  await button("Send to 2").click();
  await soon(() => page.getByRole("dialog").getByText("Delivered.").count()).toBe(2);
  for (const name of ["team-a", "team-b"]) await world.entry(name, ({ text }) => text === "Reply to: all hands");
  expect((await world.api.chat({ s: "loner" })).entries).toEqual([]);
});
