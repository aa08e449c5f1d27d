import { expect, test } from "vitest";
import { Logins } from "./logins.ts";
import { hashOf } from "../../shared/server/secrets.ts";

test("a code expires after an hour, and a throttle after a minute and for one address only", () => {
  let now = 0;
  const logins = new Logins(hashOf("token"), () => now);
  const { code } = logins.newCode();
  now += 3600_000;
  for (let attempt = 0; attempt < 5; attempt++) expect(() => logins.redeem(code, "a")).toThrow("expired");
  expect(() => logins.redeem("token", "a")).toThrow("Too many");
  expect(() => logins.redeem("token", "b")).not.toThrow();
  now += 60_000;
  expect(() => logins.redeem("token", "a")).not.toThrow();
});
