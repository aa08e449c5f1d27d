import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shows, soon, useDashboard } from "./dashboard.ts";

const { world, open } = useDashboard();

test("the keyboard alone walks and filters the list, and reaches the terminal and back", async () => {
  for (const name of ["job-10", "job-2", "misc"]) await world.byHand(name);
  const { page, row, terminal } = await open();
  const title = page.getByRole("heading", { level: 1 });
  await row("misc").waitFor();
  for (const [key, name] of [
    ["j", "job-2"],
    ["j", "job-10"],
    ["k", "job-2"],
  ] as const) {
    await page.keyboard.press(key);
    await shows(title, name);
  }
  await page.keyboard.type("/MIS\n");
  await shows(title, "misc");
  expect(await row("job-2").count()).toBe(0);
  await shows(terminal, "~ ");
  await page.keyboard.type("t");
  await page.keyboard.type("echo $((6 * 7))\n");
  await shows(terminal, "42");
  await page.keyboard.press("Shift+Escape");
  await page.keyboard.press("?");
  await page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
});

test("the form names a missing folder, makes a new one, and keeps a failed command's output readable", async () => {
  const { page, button, terminal } = await open();
  await page.keyboard.press("n");
  if (world.remote) await page.getByRole("combobox", { name: "Machine" }).selectOption(world.nodeName);
  const folder = page.getByRole("textbox", { name: "Folder", exact: true });
  await page.getByRole("radio", { name: "Command" }).check();
  await page.getByLabel("Command line").fill("echo it broke; exit 3");
  await folder.fill("~/nowhere");
  await button("Start session").click();
  await shows(page.getByRole("alert"), "does not exist");

  await folder.fill("~");
  await button("Browse").click();
  await button("New folder").click();
  await page.keyboard.type("C# v1.2\n");
  await soon(() => folder.inputValue()).toBe("~/C# v1.2");
  expect(existsSync(join(world.home, "C# v1.2"))).toBe(true);
  await button("Start session").click();
  await button("Turn into a shell").waitFor();
  await shows(terminal, "it broke");
  await button("Turn into a shell").click();
  await shows(terminal, "C# v1.2 ");
});

test("a pane that shares its window is shown alone, and not at all under another's zoom", async () => {
  const other = await world.byHand("split");
  const pane = await world.tmux(
    "split-window",
    "-hP",
    "-F",
    "#{pane_id}",
    "-t",
    other,
    "-c",
    world.project("split"),
    "claude",
  );
  const { name } = await world.session(pane, ({ conversation }) => conversation);
  const { page, terminal } = await open(name);
  await shows(terminal, "Claude Code");
  const left = async (part: string) => (await page.locator(part).boundingBox())!.x;
  await soon(async () => (await left(".pane")) - (await left(".grid"))).toBeGreaterThan(100);
  await world.tmux("resize-pane", "-Z", "-t", other);
  await page.getByText("Another pane is zoomed").waitFor();
});

test("a session is renamed, refuses a taken name, and once adopted stops without a question", async () => {
  for (const name of ["before", "taken"]) await world.byHand(name);
  const { page, row, choose } = await open("before");
  await choose("Rename");
  await page.keyboard.type("taken\n");
  await shows(page.getByRole("alert"), "taken");
  await page.getByRole("textbox", { name: "Name" }).fill("中文 a:b");
  await page.keyboard.press("Enter");
  await row("中文 a:b").waitFor();
  await choose("Adopt");
  await soon(() => page.getByRole("menuitem", { name: "Adopt", includeHidden: true }).count()).toBe(0);
  await choose("Stop");
  await soon(() => row("中文 a:b").count()).toBe(0);
});

test("a turn is interrupted from the header", async () => {
  world.model.on("Take your time", [{ text: "Starting on it.", hold: new Promise(() => {}) }]);
  await world.launch("slow", "claude", { prompt: "Take your time" });
  const { button, terminal, row } = await open("slow");
  await shows(terminal, "Take your time");
  await button("Interrupt").click();
  await soon(() => row("slow").innerText()).not.toContain("Working");
});

test("where two conversations fit a pane, the user picks one", async () => {
  const folder = world.project("twins");
  for (const name of ["twin-1", "twin-2"]) {
    await world.byHand(name, folder, "codex");
    await world.session(name, ({ agent }) => agent === "codex");
    await world.api.send({ s: name, text: "The same words" });
  }
  const { candidates } = await world.session("twin-2", (session) => session.candidates?.length === 2);
  const { id } = candidates![1]!;
  const { chat, button, choose, answers } = await open("twin-2");
  await choose("Change conversation");
  await button(new RegExp(id.slice(-6))).click();
  await shows(chat, "You picked this conversation.");
  await answers("Reply to: The same words");
  expect((await world.api.getSession({ s: "twin-2" })).conversation).toEqual({ id, link: "picked" });
});
