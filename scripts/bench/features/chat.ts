/** Reading a conversation of 20 MB and of 200 MB. */
import assert from "node:assert/strict";
import { PAGE_ENTRIES } from "../../../shared/model/limits.ts";
import { longChat } from "../inputs/conversation.ts";
import type { Measure } from "../measure.ts";
import { atBothSizes, cli, timed } from "./scaling.ts";

export const chatFeatures: Measure = (bench) => {
  const seed = bench.random.hex(8);
  return atBothSizes(bench, 20, "MB", async (megabytes) => {
    const { world, conversation } = await longChat(bench.scope, seed, megabytes);
    const { session: s, path, written } = conversation;
    await world.startHub();
    await world.session(s, (session) => session.conversation);
    let newer = await world.api.chat({ s });
    return [
      timed(
        "An older page of a chat, API",
        21,
        () => world.api.chat({ s, before: newer.before ?? assert.fail("The chat has no older page.") }),
        (page) => {
          assert.equal(page.entries.length, PAGE_ENTRIES);
          assert((page.entries.at(-1)?.id ?? "") < (newer.entries[0]?.id ?? ""), "The page is not older.");
          newer = page;
        },
      ),
      timed(
        "`tmuster chat`",
        9,
        () => cli(world, "chat", s),
        (printed) => assert(printed.includes(written.lastReply), "The last reply is missing."),
      ),
      timed(
        "`tmuster transcript --summary`",
        3,
        () => cli(world, "transcript", path, "--summary", "--json"),
        (printed) => {
          const { prompts, toolCalls } = JSON.parse(printed);
          assert.deepEqual([prompts, toolCalls], [written.prompts, written.toolCalls]);
        },
      ),
    ];
  });
};
