import fc from "fast-check";
import { expect, test } from "vitest";
import type { ChatPage, Entry } from "../../../shared/model/entry.ts";
import { applyUpdate, prepend, rejoin } from "./merge.ts";

const said = (n: number, text = "first"): Entry => ({ id: String(n).padStart(3, "0"), kind: "assistant", text });
const pageOf = (entries: Entry[], before: string | null): ChatPage => ({
  entries,
  before,
  source: "transcript",
  info: {},
});

test("any mix of updates and older pages leaves the conversation's tail, without holes or twins", () => {
  const step = fc.oneof(fc.constant("older" as const), fc.constant("add" as const), fc.nat());
  fc.assert(
    fc.property(fc.array(step, { maxLength: 60 }), (steps) => {
      const all = Array.from({ length: 20 }, (_, n) => said(n));
      const upTo = (end: number) => pageOf(all.slice(Math.max(0, end - 5), end), end > 5 ? String(end - 5) : null);
      let page = upTo(all.length);
      for (const each of steps) {
        if (each === "older") {
          if (page.before) page = prepend(page, upTo(Number(page.before)));
        } else {
          const n = each === "add" ? all.length : each % all.length;
          all[n] = said(n, `edit ${each}`);
          page = applyUpdate(page, { type: "update", entries: [all[n]], removed: [], info: {} });
        }
        expect(page.entries).toEqual(all.slice(Number(page.before)));
      }
    }),
    { seed: 1 },
  );
});

test("a reconnect keeps older entries only while the conversation is the same", () => {
  const loaded = pageOf([said(1), said(2), said(3)], "1");
  expect(rejoin(loaded, pageOf([said(2), said(4)], "2"))).toEqual(pageOf([said(1), said(2), said(4)], "1"));
  expect(rejoin(loaded, pageOf([said(2, "another conversation")], "2"))).toBeUndefined();
  expect(rejoin(loaded, pageOf([said(9)], "9"))).toBeUndefined();
});
