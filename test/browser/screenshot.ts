/** Takes the README's picture. Start `npm run demo`, then run `npx tsx test/browser/screenshot.ts LOGIN_LINK`. */
import { join } from "node:path";
import { DESKTOP, launchBrowser } from "./browser.ts";

const [link] = process.argv.slice(2);
if (!link) throw new Error("Pass the login link that `npm run demo` printed.");

const browser = await launchBrowser({ webgl: true, scale: 2 });
try {
  const page = await browser.newPage({ ...DESKTOP, deviceScaleFactor: 2, reducedMotion: "reduce" });
  await page.goto(link);
  await page.getByRole("link", { name: /docs-site Asking/ }).waitFor();
  await page.getByRole("link", { name: /api-auth Finished/ }).click();
  await page.getByRole("button", { name: /^Worked/ }).click();
  await page.getByRole("button", { name: /^Edit/ }).click();
  await page.locator(".prose pre span[style]").first().waitFor();
  await page.mouse.move(0, 0);
  // The agent redraws for its new size, and nothing on the page tells when it has.
  await page.waitForTimeout(2000);
  await page.screenshot({ path: join(import.meta.dirname, "../../docs/images/dashboard.png") });
} finally {
  await browser.close();
}
