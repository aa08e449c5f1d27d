/** Opening a chat of 200 MB, against one of 1 MB. */
import assert from "node:assert/strict";
import { PAGE_ENTRIES } from "../../../shared/model/limits.ts";
import { Chat } from "../client/chat.ts";
import { figures, interleave, inTurn } from "../contest.ts";
import { longChat } from "../inputs/conversation.ts";
import type { Measure } from "../measure.ts";
import { hubPid } from "../peers/tmuster.ts";
import { memory } from "../proc.ts";
import { figure } from "../report.ts";
import { median } from "../samples.ts";
import { scoped } from "../scope.ts";

const ROUNDS = Array.from({ length: 9 });

export const chatOpen: Measure = async (bench) => {
  const seed = bench.random.hex(8);
  const sides = await inTurn(bench, [200, 1], (megabytes) => longChat(bench.scope, seed, megabytes));
  const samples = await interleave(bench, sides, ROUNDS, ({ world, conversation }) =>
    scoped(async (scope) => {
      const started = performance.now();
      await world.startHub();
      scope.defer(() => world.stopHub());
      await world.session(conversation.session, (session) => session.conversation);
      const asked = performance.now();
      const chat = new Chat(scope, world, conversation.session);
      const shown = await chat.opened();
      assert.equal(chat.entries.length, PAGE_ENTRIES);
      assert.equal(chat.entries.at(-1)?.text, conversation.written.lastReply);
      return { time: shown - asked, sinceStart: shown - started, peak: memory(hubPid(world), "VmHWM") };
    }),
  );
  const middle = (field: "time" | "sinceStart" | "peak"): ReturnType<typeof figures> =>
    figures(samples, (side) => median(side.map((sample) => sample[field])));
  // Work that had only moved to the hub's start would show here.
  const { ours, theirs = NaN } = middle("sinceStart");
  bench.note(`from the hub's start: ${figure(ours, "ms")} against ${figure(theirs, "ms")}`);
  const against = { peer: "a 1 MB chat", target: { within: 1.5 } };
  return [
    { measure: "Opening a 200 MB chat, time", unit: "ms", ...middle("time"), ...against },
    { measure: "Opening a 200 MB chat, the hub's peak memory", unit: "MB", ...middle("peak"), ...against },
  ];
};
