/** Where the tests' browser is. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** @returns {string | undefined} */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const installed = ["chromium", "google-chrome"].flatMap((name) => folders.map((folder) => join(folder, name)));
  return [process.env.TMUSTER_TEST_CHROMIUM, ...installed, chromium.executablePath()].find(
    (path) => path && existsSync(path),
  );
}
