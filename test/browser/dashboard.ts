/** Gives a suite its own hub and browser, and names the parts of the dashboard as a user would. */
import axe from "axe-core";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { stopSessions } from "../harness/suite.ts";
import { passOf, World, type WorldOptions } from "../harness/world.ts";
import { DESKTOP, launchBrowser } from "./browser.ts";

const PATIENCE = { timeout: 30_000, interval: 25 };

/** `expect`, asked again until it holds. */
export const soon = <T>(probe: () => T) => expect.poll(probe, PATIENCE);

/** Waits until an element shows the text. */
export const shows = (where: Locator, text: string) => soon(() => where.innerText()).toContain(text);

/** Fails the test for what axe finds serious. */
export async function audit(page: Page, what: string, exclude: string[] = []) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    `axe.run(${JSON.stringify({ exclude })}, { resultTypes: ['violations'] })`,
  );
  const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const findings = grave.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  expect.soft(findings, what).toEqual([]);
}

function partsOf(page: Page) {
  const list = page.getByRole("navigation", { name: "Sessions" });
  const row = (name: string) => list.getByRole("link").filter({ has: page.getByText(name, { exact: true }) });
  const composer = page.getByRole("textbox", { name: /^(Message|Run a command)/ });
  return {
    page,
    list,
    row,
    composer,
    chat: page.getByRole("log", { name: "Conversation" }),
    /** Waits for the agent's answer as an entry, and not as the pane's text. */
    answers: (text: string) => page.locator("article.assistant", { hasText: text }).first().waitFor(),
    terminal: page.locator(".room .xterm-rows"),
    history: page.getByRole("region", { name: "Terminal history" }),
    undelivered: page.getByRole("list", { name: "Messages not delivered" }),
    prompt: page.getByRole("group", { name: "Prompt", exact: true }),
    /** A session's item in the inbox. */
    item: (name: string) => page.getByRole("main").getByRole("article", { name, exact: true }),
    button: (name: string | RegExp) => page.getByRole("button", { name, exact: true }),
    async say(text: string) {
      await composer.fill(text);
      await composer.press("Enter");
    },
    async choose(action: string) {
      await page.getByRole("button", { name: "Session actions" }).click();
      await page.getByRole("menuitem", { name: action }).click();
    },
  };
}

/** A test's sessions end with it. It fails if its page throws or breaks the content security policy. */
export function useDashboard(options?: WorldOptions) {
  const world = new World(passOf(options));
  const faults: string[] = [];
  let browser: Browser;
  /** What the suite's own `beforeAll` started. */
  let shared: string[] | undefined;

  beforeAll(async () => {
    [browser] = await Promise.all([launchBrowser(), world.start().then(() => world.startHub())]);
  });
  beforeEach(async () => {
    shared ??= (await world.api.listSessions()).sessions.map(({ id }) => id);
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    await stopSessions(world, shared);
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), world.stop()]));

  /** A new device, not signed in. */
  async function device(screen: BrowserContextOptions = DESKTOP) {
    const page = await (await browser.newContext(screen)).newPage();
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
    return partsOf(page);
  }

  /** A new device that has followed a login link, and opened the session of that name if one is given. */
  async function open(name?: string, screen?: BrowserContextOptions) {
    const parts = await device(screen);
    await parts.page.goto((await world.hub.loginLink()).url);
    await parts.page.getByRole("searchbox", { name: "Filter sessions" }).waitFor();
    if (name) await parts.row(name).click();
    return parts;
  }

  return { world, device, open };
}
