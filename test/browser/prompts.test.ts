import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { AGENTS } from "../harness/suite.ts";
import { PHONE } from "./browser.ts";
import { shows, soon, useDashboard } from "./dashboard.ts";

const { world, open } = useDashboard();
const made = (path: string) => existsSync(join(world.home, path));
const touch = (file: string) => ({ tools: [{ shell: `touch ${file}`, approval: true }] });

describe.each(AGENTS)("the real %s", (agent) => {
  test("on a phone, a double tap allows one command once, a tap on its way does not hit the next, and Deny runs nothing", async () => {
    const name = `twice-${agent}`;
    world.model.on("Make two files", [touch("first"), touch("second"), { text: "Both made." }]);
    await world.launch(name, agent, { prompt: "Make two files" });
    const { page, prompt, chat } = await open(name, PHONE);
    const posts: string[] = [];
    page.on("request", (request) => request.url().endsWith("/answer") && posts.push(request.postData()!));
    await shows(prompt.locator("pre"), "touch first");
    await shows(chat.getByRole("button", { name: /touch first/ }), "waiting");
    expect(await prompt.locator(".primary").getAttribute("data-effect")).toBe("allow");

    // The finger comes down just as the second prompt is drawn.
    const lateTap = page.waitForFunction(() => {
      const allow = document.querySelector<HTMLElement>("[data-effect=allow]");
      if (!allow || !document.querySelector(".prompt pre")?.textContent?.includes("second")) return false;
      allow.click();
      return true;
    });
    await prompt.locator("[data-effect=allow]").dblclick();
    await lateTap;
    await prompt.locator("[data-effect=deny]").tap();
    await soon(() => prompt.count()).toBe(0);
    expect(posts).toHaveLength(2);
    expect([made(`${name}/first`), made(`${name}/second`)]).toEqual([true, false]);
  });
});

test("an edit shows its diff, and an answer to a prompt that has gone says so", async () => {
  const cwd = world.project("edits", { "prices.txt": "pears cost 3\n" });
  const edit = { edit: "prices.txt", from: "pears cost 3", to: "pears cost 4" };
  world.model.on("Raise the price", [{ tools: [{ read: "prices.txt" }] }, { tools: [edit] }, { text: "Raised." }]);
  await world.launch("edits", "claude", { cwd, prompt: "Raise the price" });
  const { page, prompt } = await open("edits");
  await shows(prompt.locator(".added"), "+pears cost 4");
  await page.route("**/answer", async (route) => {
    const { id, options } = (await world.api.getSession({ s: "edits" })).prompt!;
    await world.api.answer({ s: "edits", prompt: id, option: options.find(({ effect }) => effect === "deny")!.id });
    await route.continue();
  });
  await prompt.locator("[data-effect=allow]").click();
  await shows(page.getByRole("alert"), "changed or was answered elsewhere");
  expect(await prompt.count()).toBe(0);
  expect(readFileSync(join(cwd, "prices.txt"), "utf8")).toBe("pears cost 3\n");
});

test("a question takes the user's own words, another takes ticks, and the status says why it is what it is", async () => {
  world.model.on("Ask me", [
    { tools: [{ ask: "Which fruit?", options: ["Pear", "Plum"] }] },
    { tools: [{ ask: "Which days?", options: ["Monday", "Friday"], multiple: true }] },
    { text: "Noted." },
  ]);
  await world.launch("quiz", "claude", { prompt: "Ask me" });
  const { page, prompt, button, answers, choose } = await open("quiz");
  await shows(prompt, "Which fruit?");
  await choose("Why this status?");
  await shows(page.getByRole("dialog"), (await world.api.explain({ s: "quiz" })).because);
  await button("Close").click();

  await button(/^Type something/).click();
  // At once, though opening the field has just moved the options.
  await page.keyboard.type("A quince\n");
  await prompt.getByRole("checkbox", { name: "Friday" }).click();
  await prompt.getByRole("checkbox", { name: "Friday", checked: true }).waitFor();
  await button("Submit").click();
  await answers("Noted.");
  const outputs = JSON.stringify((await world.api.chat({ s: "quiz" })).entries.map((entry) => entry.output));
  expect(outputs).toMatch(/A quince.*Friday/);
  expect(outputs).not.toContain("Monday");
});

test("a dialog that is not known shows its screen, and is worked with the key pad", async () => {
  const { tmux } = await world.launch("unknown", "claude");
  await world.type(tmux.pane, "/model");
  const { prompt, button } = await open("unknown", PHONE);
  await shows(prompt.locator("pre"), "Select model");
  const pointed = async () => /❯.*/.exec(await prompt.locator("pre").innerText())![0];
  const first = await pointed();
  await button("down").tap();
  await soon(pointed).not.toBe(first);
  await button("escape").tap();
  await soon(() => prompt.count()).toBe(0);
});
