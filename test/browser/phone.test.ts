import { expect, test } from "vitest";
import { AGENTS } from "../harness/suite.ts";
import { PHONE } from "./browser.ts";
import { shows, soon, useDashboard } from "./dashboard.ts";

const { world, open } = useDashboard();

async function openShell(name: string, line: string, before?: (page) => Promise<unknown>) {
  const pane = await world.byHand(name);
  await soon(() => world.screen(pane)).toMatch(/[$#]/);
  await world.type(pane, `clear; echo ready; ${line}`);
  const parts = await open(undefined, PHONE);
  await before?.(parts.page);
  await parts.row(name).tap();
  await soon(() => parts.terminal.innerText()).toMatch(/^ready/);
  const field = parts.page.getByRole("textbox", { name: "Text for the terminal" });
  return { ...parts, field, screen: () => world.screen(pane), pane };
}

test("the key row sends Esc, Tab, arrows and a Ctrl that holds for one key", async () => {
  const { page, button, field, screen, terminal } = await openShell("keys", "cat -vT; printf '\\e[?1hagain'; cat -v");
  await field.fill("a");
  for (const key of ["Tab", "Esc", "Up", "Ctrl", "Left", "Right", "Enter"]) await button(key).tap();
  await soon(screen).toContain("a^I^[^[[A^[[1;5D^[[C");
  await button("Ctrl").tap();
  await page.keyboard.type("dx");
  await shows(terminal, "again");
  expect(await field.inputValue()).toBe("x");
  await button("Down").tap();
  await soon(screen).toContain("again^[OB");
});

test("fault 16: a word that the keyboard composes, corrects and rewrites reaches the pane once", async () => {
  const { page, button, field, screen } = await openShell("gboard", "cat");
  expect(await page.locator(".room textarea").getAttribute("inputmode")).toBe("none");
  await field.tap();
  const input = await page.context().newCDPSession(page);
  for (const text of ["h", "he", "helo"])
    await input.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  await input.send("Input.insertText", { text: "hello " });
  await page.keyboard.press("Backspace");
  await button("Type").tap();
  await soon(screen).toMatch(/^ready\nhello\s*$/);
  await page.keyboard.type(" there\n");
  await soon(screen).toMatch(/^ready\nhello there\nhello there\s*$/);
  expect(await field.inputValue()).toBe("");
});

test("fault 18: the keyboard covers neither the field nor the cursor's line, and does not resize the pane", async () => {
  const { page, field, terminal, pane } = await openShell("keyboard", "read; seq 200; echo last; cat");
  const size = () => world.tmux("display", "-p", "-t", pane, "#{pane_width}x#{pane_height}");
  await field.press("Enter");
  await shows(terminal, "last");
  const before = await size();
  // As iOS does it: the page keeps its size, and only the visual viewport shrinks.
  await page.evaluate(`Object.defineProperty(visualViewport, "height", { value: 500 });
    visualViewport.dispatchEvent(new Event("resize"))`);
  await field.blur();
  const bottom = (part) => part.boundingBox().then(({ y, height }) => y + height);
  expect(await bottom(field)).toBeLessThanOrEqual(500);
  await soon(() => bottom(terminal.getByText("last"))).toBeLessThan(await bottom(page.locator(".room")));
  await field.fill("after");
  await field.press("Enter");
  await shows(terminal, "after");
  expect(await size()).toBe(before);
});

test("fault 19: text that went into a dead socket comes back, and text typed offline outlasts a reload", async () => {
  let kill = () => {};
  const { page, button, field, screen } = await openShell("tunnel", "cat", async (page) => {
    await page.routeWebSocket(/\/terminal/, (socket) => {
      const hub = socket.connectToServer();
      kill = () => [hub, socket].forEach((end) => end.onMessage(() => {}));
    });
    await page.reload();
  });
  kill();
  await field.fill("swallowed");
  await button("Type").tap();
  expect(await field.inputValue()).toBe("");
  await page.context().setOffline(true);
  await soon(() => field.inputValue()).toBe("swallowed");
  await page.keyboard.type(" and kept\n");
  await page.context().setOffline(false);
  await page.reload();
  await button("Enter").tap();
  await soon(screen).toMatch(/^ready\n(swallowed and kept\s*){2}$/);
});

test.each(AGENTS)("the real %s takes a line from the field as one message", async (agent) => {
  await world.launch(agent, agent);
  const { page, button, terminal } = await open(agent, PHONE);
  await button("Show terminal").tap();
  await page.getByRole("textbox", { name: "Text for the terminal" }).fill("from the train");
  await button("Enter").tap();
  await shows(terminal, "Reply to: from the train");
});
