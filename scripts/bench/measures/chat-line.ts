/** From a line appended to a transcript to its entry at the client. */
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Chat } from "../client/chat.ts";
import { longChat } from "../inputs/conversation.ts";
import type { Measure } from "../measure.ts";
import { figure } from "../report.ts";
import { median, percentile } from "../samples.ts";

const LINES = 200;
/** No program is measured here: a poll every 2 s waits half of that on average. */
const POLL_MEAN_MS = 1000;

export const chatLine: Measure = async ({ scope, random, note }) => {
  const { world, conversation } = await longChat(scope, random.hex(8), 20);
  await world.startHub();
  await world.session(conversation.session, (session) => session.conversation);
  const chat = new Chat(scope, world, conversation.session);
  await chat.opened();
  const times = [];
  for (let index = 0; index < LINES; index++) {
    await sleep(random.size(2, 200));
    const text = `${index} ${random.prose(random.size(100, 4000))}`;
    const line = conversation.reply(text);
    const arrived = chat.connection.when(() => chat.entries.some((entry) => entry.text === text), `line ${index}`);
    const start = performance.now();
    appendFileSync(conversation.path, line);
    times.push((await arrived) - start);
  }
  note(`median ${figure(median(times), "ms")}, slowest ${figure(Math.max(...times), "ms")}`);
  const against = { peer: "a 2 s poll's mean", theirs: POLL_MEAN_MS, target: { better: 20 } };
  return [{ measure: "Transcript line to client, p95", unit: "ms", ours: percentile(times, 95), ...against }];
};
