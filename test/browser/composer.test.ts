import { beforeAll, describe, expect, test } from "vitest";
import { ENVIRONMENTS } from "../harness/world.ts";
import { shows, soon, useDashboard } from "./dashboard.ts";

describe.each(ENVIRONMENTS)("under $setting", ({ hostile }) => {
  const { world, open } = useDashboard({ hostile });
  const said = async (word: string) =>
    (await world.api.chat({ s: "talk" })).entries
      .filter(({ kind, text }) => kind === "user" && text.includes(word))
      .map(({ text }) => text);

  beforeAll(async () => void (await world.launch("talk", "claude")));

  test("fault 17: the Enter that confirms an input method's candidate sends nothing", async () => {
    const { page, composer, answers } = await open("talk");
    await composer.focus();
    const input = await page.context().newCDPSession(page);
    const enter = (code: number) =>
      input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: code });
    await input.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
    await enter(13);
    await input.send("Input.insertText", { text: "日本" });
    // As Safari does it: the composition has already ended.
    await enter(229);
    expect(await composer.inputValue()).toBe("日本");

    await composer.press("Shift+Enter");
    await page.keyboard.insertText("語");
    await composer.press("Enter");
    await answers("Reply to: 日本");
    expect(await said("日本")).toEqual(["日本\n語"]);
  });

  if (hostile) return;

  test("each session keeps its own draft across a reload", async () => {
    await world.launch("other", "claude");
    const { page, composer, row } = await open("talk");
    await composer.fill("half a thought");
    await row("other").click();
    await soon(() => composer.inputValue()).toBe("");
    await composer.fill("another");
    await page.reload();
    await soon(() => composer.inputValue()).toBe("another");
    await row("talk").click();
    await soon(() => composer.inputValue()).toBe("half a thought");
  });

  test("a message over the limit is named as such, and stays in the box", async () => {
    const { page, composer, button } = await open("talk");
    await composer.fill("語".repeat(90_000));
    await shows(page.getByRole("alert"), "the limit is 256 KB");
    await composer.press("Enter");
    expect(await button("Send").isDisabled()).toBe(true);
    expect(await composer.inputValue()).toHaveLength(90_000);
  });

  test("quick messages show at once, and arrive in order and once, through a reload in mid-request", async () => {
    const { page, chat, answers, say } = await open("talk");
    // The hub gets the first request, and the page never hears its answer.
    await page.route("**/send", (route) => void route.fetch().catch(() => {}), { times: 1 });
    for (const word of ["one", "two", "three"]) await say(`quick ${word}`);
    await shows(chat, "quick three");
    await answers("Reply to: quick one");
    expect(await chat.getByText("quick one", { exact: true }).count()).toBe(1);
    await page.reload();
    await soon(async () => (await said("quick")).join("\n")).toBe("quick one\nquick two\nquick three");
  });

  test("messages written offline go out in order on reconnecting, from any page, and a lost reply doubles none", async () => {
    const { page, chat, say } = await open("talk");
    await page.route("**/send", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await say("late one");
    await soon(() => said("late")).toEqual(["late one"]);
    await page.context().setOffline(true);
    for (const word of ["two", "three"]) await say(`late ${word}`);
    await shows(chat, "late three");
    await page.evaluate("location.hash = '#/'");
    await page.context().setOffline(false);
    await soon(async () => (await said("late")).join("\n")).toBe("late one\nlate two\nlate three");
  });

  test("a message that stayed unsent for long waits for the user, under Needs you", async () => {
    const { page, row, button, chat, say } = await open("talk");
    await page.route("**/send", (route) => route.abort());
    await say("overdue");
    await shows(chat, "Waiting for the connection");
    await page.clock.setSystemTime(Date.now() + 3600_000);
    await shows(row("talk"), "Not sent: overdue");
    await page.goto(`${world.url}/?again`);
    await page.unroute("**/send");
    await shows(row("talk"), "Not sent: overdue");
    expect(await said("overdue")).toEqual([]);
    await button("Retry").click();
    await soon(() => said("overdue")).toEqual(["overdue"]);
  });
});
