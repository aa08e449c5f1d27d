import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createLog } from "../../shared/server/log.ts";
import { openState } from "../state.ts";
import { Hubs } from "./hubs.ts";

test("a code works once, and for ten minutes", () => {
  const folder = mkdtempSync(join(tmpdir(), "tmuster-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  let now = 0;
  const hubs = new Hubs(
    openState(folder).db,
    createLog(() => undefined, []),
    () => now,
  );
  const [early, late] = [hubs.newCode("devbox").secret, hubs.newCode("devbox").secret];
  now = 10 * 60_000;
  expect(hubs.identify(hubs.pair(early, "hub"))).toBe(hubs.list()[0]?.id);
  expect(() => hubs.pair(early, "hub")).toThrow("has been used");
  now++;
  expect(() => hubs.pair(late, "hub")).toThrow("has expired");
  expect(() => hubs.pair("guess", "hub")).toThrow("does not know");
});
