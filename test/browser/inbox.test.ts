import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DESKTOP, PHONE } from "./browser.ts";
import { audit, shows, soon, useDashboard } from "./dashboard.ts";

const { world, device, open } = useDashboard();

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

test("a finished turn shows its reply, clamped, fetched only once on screen, and stays unseen", async () => {
  const steps = Array.from({ length: 30 }, (_, at) => `- Step ${at}`).join("\n");
  world.model.on("Report", [{ text: `It is **fixed** <b>now</b>.\n\n${steps}\n\nShall I ship it?` }]);
  await Promise.all(["upper", "lower"].map((name) => world.launch(name, "claude")));
  await world.talk("upper", "Report");
  const lower = await world.talk("lower", "Report");
  const { page, item } = await open(undefined, { ...PHONE, viewport: { width: 390, height: 280 } });
  const reads: string[] = [];
  page.on("request", (request) => request.url().includes("/transcript-state") && reads.push(request.url()));
  await page.goto(`${world.url}/#/inbox`);
  await shows(item("upper").locator("strong"), "fixed");
  await shows(item("upper"), "<b>now</b>");

  const endShows = async () => {
    const [end, card] = await Promise.all(
      [item("upper").getByText("Shall I ship it?"), item("upper")].map((part) => part.boundingBox()),
    );
    return end!.y < card!.y + card!.height;
  };
  await item("upper").getByRole("button", { name: "Show more" }).waitFor();
  expect(await endShows()).toBe(false);
  await item("upper").getByRole("button", { name: "Show more" }).tap();
  await soon(endShows).toBe(true);

  expect(reads.filter((url) => url.includes(lower.id))).toEqual([]);
  await item("lower").scrollIntoViewIfNeeded();
  await shows(item("lower").locator("strong"), "fixed");
  expect(reads.at(-1)).toContain(lower.id);
  expect((await world.api.listSessions()).sessions.map(({ reason }) => reason)).toEqual(["done", "done"]);

  await item("lower").getByRole("button", { name: "Reply", exact: true }).tap();
  for (const part of [item("lower").getByText("Shall I ship it?"), item("lower").getByRole("textbox")]) {
    const { y, height } = (await part.boundingBox())!;
    expect([y > 0, y + height < 280]).toEqual([true, true]);
  }

  world.model.on("Again", [{ wait: 500, text: "A *short* one." }]);
  await world.talk("lower", "Again");
  // The item left while its agent worked, and may have come back below the screen.
  await shows(item("lower"), "short");
  await item("lower").scrollIntoViewIfNeeded();
  await shows(item("lower").locator("em"), "short");
  expect(await item("lower").getByRole("button", { name: /^Show/ }).count()).toBe(0);
});

test("axe finds nothing serious on any page, on a light desktop or a dark phone", async () => {
  const [{ id }] = await Promise.all([asking("asks", "claude"), asking("done", "claude")]);
  const { prompt } = await world.api.getSession({ s: "done" });
  await world.api.answer({ s: "done", prompt: prompt!.id, option: prompt!.options[0]!.id });
  const pages = {
    "": "nav >> text=It is made.",
    inbox: "[data-effect=allow][aria-disabled=false]",
    answers: "text=touch made >> visible=true",
    [`s/${world.nodeName}/${id}`]: "[role=log] >> text=waiting",
    [`s/${world.nodeName}/${id}/terminal`]: ".xterm-rows >> text=proceed",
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
