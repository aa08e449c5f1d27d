import { chmodSync, existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "playwright-core";
import { encode, renderUnicodeCompact } from "uqr";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { Remote } from "../harness/remote.ts";
import { DESKTOP, PHONE } from "./browser.ts";
import { audit, shows, soon, useDashboard } from "./dashboard.ts";

const { world, device, open } = useDashboard({ remote: false });
const names = async () => (await world.hub.listNodes()).nodes.map(({ name }) => name);

afterEach(async () => {
  for (const name of await names()) if (name !== "local") await world.hub.forgetNode({ name });
});

async function remote(name?: string) {
  const machine = await new Remote().start();
  onTestFinished(() => machine.stop());
  await machine.startNode();
  if (name) await world.hub.addNode({ name, code: await machine.code() });
  return machine;
}

async function act(page: Page, node: string, action: string) {
  await page.getByRole("button", { name: `Actions for ${node}` }).click();
  await page.getByRole("menuitem", { name: action }).click();
}

test("a pairing link outlasts signing in from another tab, leaves no code in the address, and waits to be confirmed", async () => {
  const machine = await remote();
  const first = await device();
  await first.page.goto(`${world.url}/#/pair/${await machine.code()}`);
  await first.page.getByText("Sign in to add the node").waitFor();
  expect(first.page.url()).toBe(`${world.url}/#/nodes`);

  const page = await first.page.context().newPage();
  await page.goto((await world.hub.loginLink()).url);
  await shows(page.getByRole("dialog"), `The hub will connect to ${machine.url}`);
  await page.getByLabel("Name").fill("devbox");
  expect(await names()).toEqual(["local"]);
  await page.getByRole("button", { name: "Add node" }).click();
  await soon(() => page.getByRole("article", { name: "devbox" }).innerText()).toMatch(
    /Connected[^]*tmuster \d[^]*\d ms[^]*core[^]*GB free[^]*GB free/,
  );
  await soon(() => page.evaluate(() => JSON.stringify(localStorage))).not.toContain("tmuster1");
});

test("a node is added by a pasted code, revoked, paired again, forgotten, and added by its token", async () => {
  const [machine, other] = await Promise.all([remote(), remote()]);
  const { page, button, item } = await open();
  const [alert, dialog] = [page.getByRole("alert"), page.getByRole("dialog")];
  await page.getByRole("link", { name: "Nodes" }).click();
  await button("Add a node").click();
  const code = await machine.code();
  await page.getByLabel("Name").fill("devbox");
  await page.getByLabel("Pairing code").fill(code.slice(0, -2));
  await button("Add node").click();
  await shows(alert, "mistyped");
  await page.getByLabel("Pairing code").fill(` http://hub/#/pair/${code} `);
  await button("Add node").click();
  await shows(item("devbox"), "Connected");

  await act(page, "devbox", "Edit address");
  await page.getByRole("textbox", { name: "Address" }).fill(other.url);
  await button("Check and save").click();
  await shows(alert, "Another machine answers");
  await button("Cancel").click();

  await act(page, "devbox", "Revoke");
  await shows(dialog, "It stays listed");
  await button("Revoke").click();
  await shows(item("devbox"), "revoked this hub's credential");
  await page.getByRole("link", { name: /Nodes\s*1\s+disconnected/ }).waitFor();
  await act(page, "devbox", "Diagnostics");
  await shows(dialog, "node_refused");
  await button("Close").click();
  await button("Pair again").click();
  await page.getByLabel("Pairing code").fill(await machine.code());
  await button("Pair").click();
  await shows(item("devbox"), "Connected");

  await world.hub.revokeNode({ name: "devbox" });
  await page.goto(`${world.url}/#/pair/${await machine.code()}`);
  await shows(dialog, "Pair devbox again");
  await button("Pair").click();
  await shows(item("devbox"), "Connected");

  await act(page, "devbox", "Forget");
  await shows(dialog, "credential stays valid");
  await button("Forget").click();
  await soon(() => item("devbox").count()).toBe(0);

  await button("Add a node").click();
  await button("Use a token instead").click();
  await page.getByLabel("Name").fill("scripted");
  await page.getByLabel("Address").fill(new URL(machine.url).host);
  await page.getByLabel("Token").fill("wrong");
  await button("Add node").click();
  await shows(alert, "token is wrong");
  await page.getByLabel("Token").fill(machine.token);
  await button("Add node").click();
  await shows(item("scripted"), "Connected");
});

test("an agent starts on the chosen machine, is stale while that is away, and comes back by itself", async () => {
  const { page, button, row, list, prompt, chat, terminal, say, answers } = await open();
  await page.keyboard.press("n");
  await button("Start session").waitFor();
  expect(await page.getByLabel("Machine").count()).toBe(0);
  const machine = await remote("devbox");
  machine.project("only-there");
  machine.model.on("Make it", [{ tools: [{ shell: "touch made", approval: true }] }, { text: "It is made." }]);
  machine.model.on("Still there", [{ text: "Back again." }]);
  await page.getByLabel("Machine").selectOption("devbox");
  await button("Browse").click();
  await button("only-there").click();
  await soon(() => page.locator("#folder").inputValue()).toBe("~/only-there");
  await page.getByLabel("First prompt").fill("Make it");
  await button("Start session").click();
  await shows(prompt, "touch made");
  await shows(chat, "Make it");
  await soon(() => page.title()).toMatch(/^\(1\)/);

  await machine.stopNode("SIGKILL");
  await shows(row("only-there"), "Stale");
  await page.getByText("Nothing listens at").waitFor();
  await page.getByText("Waiting for devbox").waitFor();
  expect([await prompt.count(), await page.title()]).toEqual([0, "only-there · tmuster"]);
  expect(await list.getByRole("heading").allInnerTexts()).toEqual(["Node offline 1"]);
  await shows(chat, "Make it");
  // A terminal that takes no input is dimmed, as a disabled control is.
  await audit(page, "a stale session", [".room"]);
  await button("Retry now").click();
  await page.getByText("Still down").waitFor();
  await page.getByRole("link", { name: "New session" }).click();
  await page.locator("option:disabled", { hasText: "devbox (disconnected)" }).waitFor({ state: "attached" });
  expect([await page.getByLabel("Machine").inputValue(), await page.locator("#folder").inputValue()]).toEqual([
    "local",
    "~",
  ]);
  await button("Cancel").click();
  await say("Still there");

  await machine.startNode();
  await prompt.locator("[data-effect=allow][aria-disabled=false]").click();
  await answers("Back again.");
  await shows(terminal, "Back again.");
  expect(existsSync(join(machine.home, "only-there/made"))).toBe(true);

  await (await remote("asleep")).stopNode();
  await page.goto(`${world.url}/#/answers`);
  await shows(page.getByRole("region", { name: "Answers" }), "touch made");
  await shows(page.getByRole("main"), "Answers on asleep are left out");
});

test("the log is filtered by its address, follows live, and keeps text as text", async () => {
  const machine = await remote("logged");
  const { page } = await open();
  const log = page.getByRole("log");
  await page.goto(`${world.url}/#/nodes`);
  await act(page, "logged", "Logs");
  await shows(log, "node started");
  expect(await log.innerText()).not.toContain("hub started");
  await machine.byHand("<img src=x> & co");
  await shows(log.getByRole("listitem").first(), "<img src=x> & co");

  await page.getByLabel("Search the logs").fill("& CO");
  await soon(() => log.getByRole("listitem").count()).toBe(1);
  await page.reload();
  await shows(log, "session found");
  expect(page.url()).toBe(`${world.url}/#/logs?source=logged&text=%26+CO`);
  await page.getByLabel("Level").selectOption("error");
  await page.getByText("No record matches").waitFor();
  await page.goto(`${world.url}/#/logs?source=nobody`);
  await page.getByText("There is no log nobody").waitFor();
});

test("scrolling reaches every old record in order, while the page keeps only some and new ones wait", async () => {
  const record = (seq: number) => ({
    seq,
    source: "old",
    time: new Date(seq * 1000),
    level: "info",
    message: `line ${seq}`,
    fields: {},
  });
  await world.stopHub();
  world.write(
    "../state/logs/nodes/old.jsonl",
    Array.from({ length: 750 }, (_, index) => `${JSON.stringify(record(1e6 + index))}\n`).join(""),
  );
  await world.startHub();
  const { page, button } = await open();
  const log = page.getByRole("log");
  await page.goto(`${world.url}/#/logs?text=line`);
  await shows(log, "line 1000749");
  await soon(async () => {
    await log.evaluate((element) => element.scrollBy(0, 1500));
    return log.innerText();
  }).toContain("Nothing older");
  const oldest = Array.from({ length: 500 }, (_, index) => `line ${1e6 + 499 - index}`);
  expect(await log.locator(".message").allTextContents()).toEqual(oldest);
  await world.byHand("deadline");
  await button("1 new").click();
  await shows(log.getByRole("listitem").first(), "deadline");
});

test("an inbox of hundreds draws its first items, and scrolling reaches the last", async () => {
  await world.byHand("model");
  const model = await world.session("model");
  const sessions = Array.from({ length: 200 }, (_, at) => ({
    ...model,
    id: `${at}`,
    name: `s${at}`,
    status: "review",
    reason: "error",
  }));
  const { page, item } = await open();
  await page.routeWebSocket(/events/, (socket) =>
    socket.send(JSON.stringify({ type: "snapshot", sessions, nodes: [] })),
  );
  await page.reload();
  await item("s0").waitFor();
  expect(await page.getByRole("article").count()).toBeLessThan(50);
  await soon(async () => {
    await page.getByRole("article").last().scrollIntoViewIfNeeded();
    return item("s199").count();
  }).toBe(1);
});

test("a login link is a QR code unless a phone could not reach it", async () => {
  const { page, button } = await open();
  await page.goto(`${world.url}/#/settings`);
  await button("Make a login link").click();
  await shows(page.getByRole("note"), "A phone cannot open this link");
  expect((await world.cli(["login", "--qr"])).stderr).toContain("--public-url");

  await world.stopHub();
  await world.startHub("--public-url", "https://hub.example");
  await button("Make another link").click();
  const squares = await page.getByRole("img", { name: "QR code" }).locator("path").getAttribute("d");
  const { data } = encode(await page.getByRole("textbox", { name: "Login link" }).inputValue(), {
    ecc: "M",
    border: 4,
  });
  expect(squares?.match(/\d+ \d+/g)).toEqual(
    data.flatMap((row, y) => row.flatMap((dark, x) => (dark ? `${x} ${y}` : []))),
  );
  const { stdout } = await world.cli(["login", "--qr"]);
  const [link] = /^https:\/\/hub.example\S+/.exec(stdout)!;
  expect(stdout).toBe(`${link}\n${renderUnicodeCompact(link, { border: 2 })}\n`);
  await world.stopHub();
  await world.startHub();
});

test("a tailnet's machine is offered, and axe finds nothing serious on a light desktop or a dark phone", async () => {
  const Peer = { a: { DNSName: "gpu-1.example.ts.net.", OS: "linux", TailscaleIPs: ["127.0.0.2"], Online: true } };
  const standIn = world.write(
    "../bin/tailscale",
    `#!/bin/sh\necho '${JSON.stringify({ BackendState: "Running", Peer })}'`,
  );
  chmodSync(standIn, 0o755);
  onTestFinished(() => rmSync(standIn));
  const { PATH } = world.env;
  await world.stopHub();
  world.env.PATH = `${dirname(standIn)}:${PATH}`;
  await world.startHub();
  world.env.PATH = PATH;
  await (await remote("asleep")).stopNode();
  for (const screen of [DESKTOP, { ...PHONE, colorScheme: "dark" as const }]) {
    const { page, button, item } = await open(undefined, { ...screen, reducedMotion: "reduce" });
    await page.getByRole("link", { name: "Nodes" }).click();
    await shows(item("asleep"), "Disconnected");
    await button("Add gpu-1").waitFor();
    await audit(page, "nodes");
    await button("Add gpu-1").click();
    await button("Use a token instead").click();
    expect(await page.getByLabel("Name").inputValue()).toBe("gpu-1");
    expect(await page.getByLabel("Address").inputValue()).toBe("127.0.0.2");
    await audit(page, "adding a node");
    await button("Cancel").click();
    await page.getByRole("link", { name: "Logs" }).click();
    await shows(page.getByRole("log"), "Warning");
    await audit(page, "logs");
  }
});
