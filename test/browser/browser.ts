/** Starts Chromium, cut off from all but loopback. */
import { type Browser, chromium } from "playwright-core";
import { chromiumPath } from "../harness/chromium.ts";

const QUIET = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export const DESKTOP = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** Without WebGL the terminal falls back to its DOM renderer, whose text a test can read. */
export function launchBrowser({ webgl = false, scale = 1 } = {}): Promise<Browser> {
  const graphics = webgl ? ["--enable-unsafe-swiftshader"] : ["--disable-gpu", "--disable-3d-apis"];
  // A scale that is only emulated does not reach WebGL's canvas, and the terminal comes out too large.
  const args = [...QUIET, ...graphics, `--force-device-scale-factor=${scale}`];
  return chromium.launch({ executablePath: chromiumPath(), args });
}
