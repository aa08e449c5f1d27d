import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import type { Session } from "../../shared/model/session.ts";
import { openHubDatabase } from "../db/index.ts";
import { noticeOf } from "./notice.ts";
import { Notifier } from "./notifier.ts";
import { Viewers } from "./viewers.ts";

const MINUTE = 60_000;
const folder = mkdtempSync(join(tmpdir(), "tmuster-"));
const db = openHubDatabase(folder);
beforeAll(() => void vi.useFakeTimers());
afterAll(() => {
  db.close();
  rmSync(folder, { recursive: true });
});

const asking = (id: string, subject: string, changedAt = 1) => ({
  status: "review",
  reason: "prompt",
  changedAt,
  prompt: { id, kind: "command", question: "Run it?", subject, text: subject },
});
const done = (mark: string) => ({ status: "review", reason: "done", mark, detail: mark });

/** One session on a hub, with one dashboard. */
function scene() {
  const place = { node: "local", id: crypto.randomUUID() };
  const pushes: string[] = [];
  let [session, notifier, tell]: [Session?, Notifier?, ((frame: string) => void)?] = [];
  const restart = () => {
    notifier?.close();
    const viewers = new Viewers();
    viewers.hear({ onMessage: (listener) => (tell = listener), onClose() {}, send() {}, close() {} });
    notifier = new Notifier(db, viewers, (...news) =>
      pushes.push(`${news[1] ? "still " : ""}${noticeOf(...news).body}`),
    );
    if (session) notifier.hear({ type: "session", session });
  };
  restart();
  return {
    pushes,
    restart,
    look: (on: boolean) => tell!(JSON.stringify({ type: "viewing", session: on ? place : null })),
    show(state: object, ms = 1000) {
      session = { ...place, name: "api", ...state } as Session;
      notifier!.hear({ type: "session", session });
      vi.advanceTimersByTime(ms);
    },
  };
}

test("an unanswered prompt reminds once, five minutes on, also across a restart", () => {
  const { show, restart, pushes } = scene();
  show(asking("a", "ls"), 4 * MINUTE);
  restart();
  vi.advanceTimersByTime(MINUTE / 2);
  expect(pushes).toEqual(["ls"]);
  vi.advanceTimersByTime(MINUTE);
  expect(pushes).toEqual(["ls", "still ls"]);
  restart();
  vi.advanceTimersByTime(60 * MINUTE);
  expect(pushes).toHaveLength(2);
});

test("an answered prompt and a finished turn do not remind, and a dialog does not renew a finished turn", () => {
  const { show, pushes } = scene();
  show(asking("a", "ls"));
  show({ status: "working" }, 10 * MINUTE);
  show(done("m1"), 10 * MINUTE);
  show(asking("b", "pwd", 2));
  show(done("m1"), 10 * MINUTE);
  expect(pushes).toEqual(["ls", "m1", "pwd"]);
});

test("the next prompt is news, with other words or with the same", () => {
  const { show, pushes } = scene();
  show(asking("a", "ls"));
  show(asking("b", "pwd"));
  show(asking("c", "pwd", 2));
  show({ status: "working" }, 5000);
  show(asking("d", "pwd", 2));
  expect(pushes).toEqual(["ls", "pwd", "pwd", "pwd"]);
});

test("an unknown dialog is pushed only if it stays", () => {
  const { show, pushes } = scene();
  const unknown = { ...asking("a", ""), prompt: { id: "a", kind: "unknown", text: "A dialog is open" } };
  show(unknown);
  show({ status: "idle" }, MINUTE);
  expect(pushes).toEqual([]);
  show(unknown, 4000);
  expect(pushes).toEqual(["A dialog is open"]);
});

test("what is dealt with on screen is never pushed, and what is left there is", () => {
  const { show, look, pushes } = scene();
  look(true);
  show(asking("a", "ls"), 10 * MINUTE);
  show(done("m1"));
  show({ status: "idle" });
  show(asking("b", "pwd", 2));
  look(false);
  vi.advanceTimersByTime(500);
  look(true);
  vi.advanceTimersByTime(10 * MINUTE);
  expect(pushes).toEqual([]);
  look(false);
  vi.advanceTimersByTime(3000);
  expect(pushes).toEqual(["pwd"]);
});

test("however a prompt is redrawn, watched or restarted, it gives one push and one reminder", () => {
  const drawings = ["npm run build", "npm run\n│ build", "npm run…", "run build", "[… 11 lines]"];
  const step = fc.tuple(fc.constantFrom(...drawings, "blank", "restart", "look", "leave"), fc.nat(3 * MINUTE));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
      const { show, look, restart, pushes } = scene();
      show(asking("first", drawings[0]!), 0);
      steps.forEach(([what, ms], index) => {
        if (what === "restart") restart();
        else if (what === "look" || what === "leave") look(what === "look");
        else {
          if (what === "blank") show({ status: "working" }, ms % 2000);
          show(asking(`${index}`, what === "blank" ? drawings[0]! : what), ms);
        }
      });
      look(false);
      show(asking("last", drawings[0]!), 20 * MINUTE);
      expect(pushes.map((push) => push.startsWith("still"))).toEqual([false, true]);
    }),
    { seed: 1 },
  );
});

test("a notice fits a push, whatever the agent wrote", () => {
  const long = fc.string({ unit: "binary", minLength: 1, maxLength: 3 }).map((part) => part.repeat(5000));
  fc.assert(
    fc.property(fc.oneof(long, fc.constantFrom("\x01".repeat(5000) + ".", "\ud800".repeat(5000))), (text) => {
      const session = { node: "local", id: "0123abcd-1", name: text, folder: text, ...asking("a", text) } as Session;
      expect(Buffer.byteLength(JSON.stringify(noticeOf(session, true)))).toBeLessThan(3993);
    }),
    { seed: 1 },
  );
});
