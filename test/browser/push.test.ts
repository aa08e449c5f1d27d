import { once } from "node:events";
import { createServer, request } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { type BrowserContext, chromium, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { startPushService } from "../e2e/push-service.ts";
import { chromiumPath } from "../harness/chromium.ts";
import { World } from "../harness/world.ts";
import { shows, soon } from "./dashboard.ts";

const service = await startPushService();
const world = new World({ env: { TMUSTER_PUSH_ORIGINS: service.origin } });
const on = world.remote ? ` on ${world.nodeName}` : "";

/** Serves the hub under a sub-path, where any URL that is not relative fails. */
const inner = (url = "") => (url.startsWith("/agents/") ? url.slice("/agents".length) : "/missing");
const proxy = createServer((incoming, response) => {
  const { url, method, headers } = incoming;
  incoming.pipe(
    request(world.url + inner(url), { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    ).on("error", () => response.destroy()),
  );
}).on("upgrade", ({ url, headers }, client) => {
  const hub = connect(Number(new URL(world.url).port), "127.0.0.1");
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  hub.write(`GET ${inner(url)} HTTP/1.1\r\n${lines.join("")}\r\n`);
  for (const [from, to] of [
    [hub, client],
    [client, hub],
  ] as const)
    from.on("error", () => to.destroy()).pipe(to);
});
await once(proxy.listen(0, "127.0.0.1"), "listening");
const { port } = proxy.address() as AddressInfo;
const [SECURE, PLAIN] = [`http://127.0.0.1:${port}/agents/`, `http://hub.test:${port}/agents/`];

let context: BrowserContext;
const faults: string[] = [];
beforeAll(async () => {
  await (await world.start()).startHub("--public-url", SECURE, PLAIN);
  // A profile of its own, since a private window can neither install an app nor show a notification.
  context = await chromium.launchPersistentContext(join(world.root, "profile"), {
    executablePath: chromiumPath(),
    env: { HOME: world.home },
    args: ["--disable-gpu", "--host-resolver-rules=MAP hub.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  context.on("weberror", (fault) => faults.push(fault.error().message));
  context.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
});
afterEach(async () => {
  for (const page of context.pages().slice(1)) await page.close();
  await Promise.all([context.clearCookies(), context.clearPermissions()]);
  expect(faults.splice(0)).toEqual([]);
});
afterAll(async () => {
  await context?.close();
  proxy.close().closeAllConnections();
  service.stop();
  await world.stop();
});

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

/** Signs in as an installed app must: from its start address, with nothing stored, by pasting a link. */
async function settings(base: string, prepare: (page: Page) => Promise<unknown>) {
  const page = await context.newPage();
  await prepare(page);
  await page.goto(base);
  await page.getByLabel("Login link or auth token").fill((await world.hub.loginLink()).url);
  await button(page, "Sign in").click();
  await page.getByRole("link", { name: "Settings" }).click();
  return page;
}

/** Chromium subscribes only with Google's service, so the loopback one stands in for that step. */
async function subscribed() {
  const inbox = service.subscribe((await world.hub.pushKey()).key);
  await context.grantPermissions(["notifications"]);
  const page = await settings(SECURE, (page) =>
    page.addInitScript(`{
      const subscription = { toJSON: () => (${JSON.stringify(inbox.subscription)}), unsubscribe: async () => delete sessionStorage.on };
      PushManager.prototype.getSubscription = async () => (sessionStorage.on ? subscription : null);
      PushManager.prototype.subscribe = async (options) => ((sessionStorage.on = options.applicationServerKey), subscription);
    }`),
  );
  await button(page, "Turn on").click();
  await button(page, "Turn off").waitFor();
  return { page, inbox };
}

const shown = (page: Page) =>
  page.evaluate(async () =>
    (await (await navigator.serviceWorker.ready).getNotifications()).map(({ title, body }) => `${title}: ${body}`),
  );

async function exit(name: string) {
  await world.tmux("send-keys", "-t", (await world.session(name)).tmux.pane, "Enter");
  await world.session(name, ({ reason }) => reason === "exited");
}

test("Settings turns notifications on, keeps the choices, sends a test, shows a failure and turns them off", async () => {
  const { page, inbox } = await subscribed();
  expect(await page.evaluate("sessionStorage.on")).toBe((await world.hub.pushKey()).key);
  await page.getByLabel("Finished turns").uncheck();
  await page.getByLabel("Exits").uncheck();
  const state = async () => (await world.hub.listDevices()).devices[0]!.push;
  await soon(state).toEqual({ on: true, choices: ["prompt", "error"] });
  await button(page, "Send a test").click();
  await page.getByText("Sent.").waitFor();
  expect(inbox.titles()).toEqual(["Notifications work"]);

  inbox.answer = (response) => response.writeHead(503).end();
  await button(page, "Send a test").click();
  await shows(page.getByRole("alert"), "status 503");
  await page.reload();
  await page.getByText(/^Failed .*status 503/).waitFor();
  expect(await page.getByRole("checkbox", { checked: true }).count()).toBe(2);
  await button(page, "Turn off").click();
  await button(page, "Turn on").waitFor();
  expect((await state()).on).toBe(false);
});

test("under a sub-path the app can be installed, a push shows, a tap opens its session, and seeing it clears it", async () => {
  const { page, inbox } = await subscribed();
  const devtools = await context.newCDPSession(page);
  expect((await devtools.send("Page.getInstallabilityErrors")).installabilityErrors).toEqual([]);
  expect((await devtools.send("Page.getAppManifest")).manifest).toMatchObject({ startUrl: SECURE, scope: SECURE });

  const registered = once(devtools as never, "ServiceWorker.workerRegistrationUpdated");
  await devtools.send("ServiceWorker.enable");
  const [{ registrations }] = await registered;
  expect(registrations).toMatchObject([{ scopeURL: SECURE }]);
  const { registrationId } = registrations[0];
  const deliver = (data: string) =>
    devtools.send("ServiceWorker.deliverPushMessage", { origin: new URL(SECURE).origin, registrationId, data });

  const { id } = await world.api.launch({ name: "build", cwd: world.home, command: "read line" });
  await exit("build");
  await soon(inbox.titles).toEqual([`build${on} has exited`]);
  await deliver(JSON.stringify(inbox.pushes[0]));
  await soon(() => shown(page)).toEqual([`build${on} has exited: The command has exited`]);

  // No protocol taps a notification. A made-up event may not move the focus, but it does all the rest.
  await context.serviceWorkers()[0]!.evaluate(`registration.getNotifications().then(([notification]) => {
    const tap = new NotificationEvent("notificationclick", { notification });
    tap.waitUntil = (work) => work.catch(() => {});
    dispatchEvent(tap);
  })`);
  await soon(() => page.url()).toBe(`${SECURE}#/s/${world.nodeName}/${id}`);
  await world.session(id, ({ status }) => status === "idle");

  await deliver(JSON.stringify(inbox.pushes[0]));
  await deliver("not JSON");
  await soon(() => shown(page)).toContain("tmuster: A session may need you.");
  await world.api.stop({ s: id });
  await soon(() => shown(page)).toEqual(["tmuster: A session may need you."]);
});

test("a session on screen is not pushed, also after a reconnect, until its user has walked away", async () => {
  const { page, inbox } = await subscribed();
  for (const name of ["watched", "other", "left"])
    await world.api.launch({ name, cwd: world.home, command: "read line" });
  const sent: string[] = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(`${payload}`)));
  const viewing = () => sent.findLast((frame) => frame.includes('"viewing"'));
  await page.clock.install();
  await page.getByRole("link", { name: /^watched/ }).click();
  await world.stopHub();
  await world.startHub("--public-url", SECURE, PLAIN);
  await soon(viewing).toContain((await world.session("watched")).id);
  await exit("watched");
  await world.session("watched", ({ status }) => status === "idle");
  await exit("other");
  await soon(inbox.titles).toEqual([`other${on} has exited`]);

  await page.getByRole("link", { name: /^left/ }).click();
  await soon(viewing).toContain((await world.session("left")).id);
  await page.clock.fastForward("02:01");
  await soon(viewing).toContain("null");
  await exit("left");
  await soon(inbox.titles).toEqual([`other${on} has exited`, `left${on} has exited`]);
});

test("Settings says what stands in the way: plain HTTP, a blocked permission, or Safari outside the Home Screen", async () => {
  const plain = await settings(PLAIN, async () => {});
  await shows(plain.getByRole("note"), "tailscale serve");
  await shows(plain.getByRole("note"), "--public-url");
  expect(await button(plain, "Turn on").count()).toBe(0);

  await context.grantPermissions([]);
  await shows((await settings(SECURE, async () => {})).getByRole("note"), "blocked");

  await context.clearCookies();
  const iphone = await settings(SECURE, async (page) => {
    const devtools = await context.newCDPSession(page);
    await devtools.send("Emulation.setUserAgentOverride", { userAgent: "Mozilla/5.0 (iPhone) Safari/604.1" });
    await devtools.send("Emulation.setTouchEmulationEnabled", { enabled: true, maxTouchPoints: 5 });
    await page.addInitScript("delete window.PushManager; delete window.Notification");
  });
  await shows(iphone.getByRole("note"), "Add to Home Screen");
});
