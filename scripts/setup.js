/** Gets a fresh clone ready to run. `clis` adds the pinned agent CLIs, and `browser` Chromium. */
import { join } from "node:path";
import { fail, install, isInstalled, onPath, prepare, ROOT, run } from "./prepare.js";

prepare();
const clis = join(ROOT, "test/clis");
if (process.argv.includes("clis") && !isInstalled(clis)) install(clis, "the pinned agent CLIs");
if (process.argv.includes("browser")) {
  const { findChromium } = await import("./chromium.js");
  if (!findChromium()) {
    console.error("Installing Chromium…");
    const system =
      process.getuid?.() === 0 &&
      onPath("apt-get") &&
      run("apt-get", ["update"]) &&
      run("apt-get", ["install", "-y", "chromium"]);
    if (!system) run("npx", ["playwright-core", "install", "chromium", "--no-shell"]);
    if (!findChromium())
      fail("Chromium could not be installed. Install it yourself, or set TMUSTER_TEST_CHROMIUM to a browser's path.");
  }
}
