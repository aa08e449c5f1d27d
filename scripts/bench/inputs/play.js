/** Runs in a pane: `play.js FILE MS` prints the JSON array of strings in FILE, one string every MS milliseconds. */
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const [file = "", interval] = process.argv.slice(2);
const pieces = JSON.parse(readFileSync(file, "utf8"));
let due = performance.now();
for (const piece of pieces) {
  process.stdout.write(piece);
  due += Number(interval);
  await sleep(Math.max(0, due - performance.now()));
}
