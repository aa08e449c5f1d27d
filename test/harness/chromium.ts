/** The browser that the tests drive. */
import { findChromium } from "../../scripts/chromium.js";

export function chromiumPath(): string {
  const path = findChromium();
  if (!path) throw new Error("Chromium is missing. `npm test` installs it.");
  return path;
}
