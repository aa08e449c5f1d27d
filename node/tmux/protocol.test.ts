import fc from "fast-check";
import { expect, test } from "vitest";
import { ControlParser } from "./protocol.ts";

test("replies and notifications come out the same however the stream is cut, whatever a pane prints", () => {
  const printed = fc.oneof(fc.string(), fc.constantFrom("%end 1 2 1", "%error 9 9 1", "%begin 3 4 1", "%exit", ""));
  const reply = fc.record({
    type: fc.constant("reply" as const),
    ok: fc.boolean(),
    ours: fc.boolean(),
    lines: fc.array(printed),
  });
  const notification = fc.record({
    type: fc.constant("notification" as const),
    name: fc.constantFrom("%sessions-changed", "%exit"),
  });
  const check = fc.property(
    fc.array(fc.oneof(reply, notification)),
    fc.integer({ min: 1, max: 40 }),
    (messages, size) => {
      const stream = messages
        .flatMap((message, index) => {
          if (message.type === "notification") return `${message.name} more`;
          const guard = `1800000000 ${index} ${Number(message.ours)}`;
          return [`%begin ${guard}`, ...message.lines, `${message.ok ? "%end" : "%error"} ${guard}`];
        })
        .map((line) => `${line}\n`)
        .join("");
      const parser = new ControlParser();
      const chunks = stream.match(new RegExp(`.{1,${size}}`, "gs")) ?? [];
      expect(chunks.flatMap((chunk) => parser.push(chunk))).toEqual(messages);
    },
  );
  fc.assert(check, { seed: 1 });
});
