import { expect, test } from "vitest";
import { shows, soon, useDashboard } from "./dashboard.ts";

const { world, device, open } = useDashboard();

test("a login link signs in one browser, once, and leaves no code in its history", async () => {
  const { page } = await device();
  await page.goto(world.loginUrl);
  await page.getByText("No sessions yet").waitFor();
  const visited = await (await page.context().newCDPSession(page)).send("Page.getNavigationHistory");
  expect(visited.entries.map(({ url }) => url)).toEqual(["about:blank", `${world.url}/#/`]);

  const again = await page.context().newPage();
  await again.goto(world.loginUrl);
  await again.getByText("No sessions yet").waitFor();

  const stranger = await device();
  await stranger.page.goto(world.loginUrl);
  await shows(stranger.page.getByRole("alert"), "link");
  await shows(stranger.page.getByRole("main"), "tmuster login");
});

test("the sign-in page takes the token and refuses anything else, and signing out lasts", async () => {
  const { page, button } = await device();
  await page.goto(`${world.url}/#/settings`);
  await page.getByLabel("Login link or auth token").fill("not the token");
  await button("Sign in").click();
  await page.getByRole("alert").waitFor();
  await page.getByLabel("Login link or auth token").fill(` ${world.token} `);
  await button("Sign in").click();
  await button("Sign out").click();
  await button("Sign in").waitFor();
  await page.reload();
  await button("Sign in").waitFor();
});

test("a link from Settings signs in another device, and revoking it signs it out at once", async () => {
  for (const { id } of (await world.hub.listDevices()).devices) await world.hub.revokeDevice({ id });
  const owner = await open();
  await owner.page.getByRole("link", { name: "Settings" }).click();
  await owner.button("Make a login link").click();
  const link = await owner.page.getByRole("textbox", { name: "Login link" }).inputValue();

  const other = await device();
  await other.page.goto(world.url);
  await other.page.getByLabel("Login link or auth token").fill(link);
  await other.button("Sign in").click();
  await other.page.getByText("No sessions yet").waitFor();

  await owner.page.reload();
  await owner.button("Revoke").click();
  await other.button("Sign in").waitFor();
  await soon(() => owner.button("Revoke").count()).toBe(0);
});

test("while the hub is down the page says so, and it catches up by itself", async () => {
  const { page, row } = await open();
  await page.getByText("No sessions yet").waitFor();
  await world.stopHub("SIGKILL");
  await page.getByText("The hub cannot be reached").waitFor();
  await world.byHand("meanwhile");
  await world.startHub();
  await row("meanwhile").waitFor();
  expect(await page.getByText("The hub cannot be reached").count()).toBe(0);
});
