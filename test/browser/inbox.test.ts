import { existsSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { afterEach, expect, test } from "vitest";
import { DESKTOP, PHONE } from "./browser.ts";
import { shows, soon, useDashboard } from "./dashboard.ts";

const { world, device, open } = useDashboard();

afterEach(async () => {
  for (const { id } of (await world.api.listSessions()).sessions) await world.api.stop({ s: id });
});

async function asking(name: string, agent: "claude" | "codex") {
  world.model.on("Make it", [{ tools: [{ shell: "touch made", approval: true }] }, { text: "It is made." }]);
  await world.launch(name, agent, { prompt: "Make it" });
  return world.session(name, ({ prompt }) => prompt?.kind === "command");
}

test("keys allow, deny, reply and mark as seen, each only on the chosen item, and a phone follows at once", async () => {
  await Promise.all([asking("one", "claude"), asking("two", "codex")]);
  const [{ page, item }, phone] = await Promise.all([open(), open(undefined, PHONE)]);
  await phone.page.getByRole("link", { name: "Answer in the inbox" }).tap();
  await phone.item("two").waitFor();
  const icon = async () => decodeURIComponent((await page.locator("link[rel=icon]").getAttribute("href"))!);
  await soon(() => page.title()).toBe("(2) tmuster");
  expect(await icon()).toContain(">2</text>");

  const posts: string[] = [];
  page.on("request", (request) => request.url().endsWith("/answer") && posts.push(request.url()));
  const choose = async (name: string) => {
    await page.keyboard.type("kk");
    if ((await item(name).getAttribute("aria-current")) !== "true") await page.keyboard.press("j");
  };
  const steady = (name: string) => item(name).locator("[data-effect=allow][aria-disabled=false]").waitFor();
  await steady("one");
  await page.keyboard.press("a");
  await choose("one");
  await page.keyboard.press("a");
  await shows(phone.item("one"), "It is made.");
  await shows(item("one"), "It is made.");
  await steady("two");
  await page.keyboard.press("a");
  await choose("two");
  await page.keyboard.press("d");
  await soon(() => phone.item("two").count()).toBe(0);
  expect(posts).toHaveLength(2);
  expect(["one", "two"].map((name) => existsSync(join(world.home, name, "made")))).toEqual([true, false]);
  expect((await world.api.getSession({ s: "one" })).reason).toBe("done");

  await choose("one");
  await page.keyboard.type("rand a reply\n");
  await shows(phone.item("one"), "Reply to: and a reply");
  await shows(item("one"), "Reply to: and a reply");
  await page.keyboard.press("Escape");
  await page.keyboard.press("e");
  await phone.page.getByText("Nothing needs you").waitFor();
  await soon(() => page.title()).toBe("tmuster");
  expect(await icon()).toMatch(/icon.*\.svg$/);

  await page.getByRole("link", { name: "Answered" }).click();
  const history = page.getByRole("region", { name: "Answers" }).getByRole("listitem");
  await soon(() => history.allInnerTexts()).toEqual([
    expect.stringMatching(/^two.*touch made.*No.*from 127\.0\.0\.1/s),
    expect.stringMatching(/^one.*touch made.*Yes.*from 127\.0\.0\.1/s),
  ]);
});

test("a tap is ignored while the cards shift, and an exit and its refused message are dealt with in place", async () => {
  const [, , ended] = await Promise.all([
    asking("above", "claude"),
    asking("below", "claude"),
    asking("ended", "claude"),
  ]);
  await world.api.send({ s: "ended", text: "Too late" });
  await world.killForeground(ended.tmux.pane);
  const { page, item } = await open();
  await shows(item("ended"), "Exited");
  const [top] = await page.locator("article h2").allInnerTexts();
  const lower = top === "above" ? "below" : "above";
  await item(lower).locator("[data-effect=allow][aria-disabled=false]").waitFor();
  const lateTap = page.waitForFunction(() => {
    const allows = document.querySelectorAll<HTMLElement>("[data-effect=allow]");
    if (allows.length === 1) allows[0]!.click();
    return allows.length === 1;
  });
  await world.api.stop({ s: top! });
  await lateTap;
  await item(lower).locator("[data-effect=deny]").click();
  await soon(() => item(lower).count()).toBe(0);
  expect(existsSync(join(world.home, lower, "made"))).toBe(false);

  const button = (name: string) => item("ended").getByRole("button", { name });
  await button("Mark as seen").click();
  await world.session("ended", ({ status }) => status === "idle");
  await shows(item("ended"), "Too late");
  await button("Resume").click();
  await world.session("ended", ({ reason }) => reason !== "exited");
  await button("Dismiss").click();
  await soon(() => item("ended").count()).toBe(0);
});

async function audit(page: Page, what: string) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
  const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const findings = grave.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  expect.soft(findings, what).toEqual([]);
}

test("axe finds nothing serious on any page, on a light desktop or a dark phone", async () => {
  const [{ id }] = await Promise.all([asking("asks", "claude"), asking("done", "claude")]);
  const { prompt } = await world.api.getSession({ s: "done" });
  await world.api.answer({ s: "done", prompt: prompt!.id, option: prompt!.options[0]!.id });
  const pages = {
    "": "nav >> text=It is made.",
    inbox: "[data-effect=allow][aria-disabled=false]",
    answers: "text=touch made >> visible=true",
    [`s/local/${id}`]: "[role=log] >> text=waiting",
    [`s/local/${id}/terminal`]: ".xterm-rows >> text=proceed",
    settings: "text=Sign out",
    several: "text=Choose all",
    new: "text=Start session",
  };
  for (const screen of [DESKTOP, { ...PHONE, colorScheme: "dark" as const }]) {
    const { page, button } = await device({ ...screen, reducedMotion: "reduce" });
    await page.goto(world.url);
    await button("Sign in").waitFor();
    await audit(page, "sign-in");
    await page.goto((await world.hub.loginLink()).url);
    await page.getByRole("searchbox").waitFor();
    for (const [path, sign] of Object.entries(pages)) {
      await page.goto(`${world.url}/#/${path}`);
      await page.locator(sign).first().waitFor();
      await audit(page, `#/${path} at ${screen.viewport.width}`);
    }
  }
});
