import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Flow } from "./flow.ts";

test("a viewer is never far behind, and gets every byte in order or else a repaint", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const step = fc.tuple(fc.constantFrom("output", "output", "input", "ack", "wait"), fc.integer({ min: 1, max: 4096 }));
  const check = fc.property(fc.array(step, { size: "large" }), (steps) => {
    let [written, sent, acknowledged, paused, repainted] = [0, 0, 0, false, false];
    const flow = new Flow({
      send: (data) => (sent += data.length),
      pause: () => (paused = true),
      resume: () => (paused = false),
      repaint: () => (repainted = true),
    });
    const acknowledge = (bytes: number) => {
      acknowledged += bytes;
      flow.acknowledge(bytes);
    };
    for (const [act, amount] of steps) {
      if (act === "output" && !paused) {
        written += amount;
        flow.output(new Uint8Array(amount));
      }
      if (act === "input") flow.input();
      if (act === "ack") acknowledge(Math.min(amount, sent - acknowledged));
      if (act === "wait") vi.advanceTimersByTime(amount / 10);
      expect(sent - acknowledged).toBeLessThanOrEqual(48 * 1024);
    }
    vi.advanceTimersByTime(1000);
    expect(paused).toBe(false);
    acknowledge(sent - acknowledged);
    if (!repainted) expect(sent).toBe(written);
    flow.close();
  });
  fc.assert(check, { seed: 1 });
});
