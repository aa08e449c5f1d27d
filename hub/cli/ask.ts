/** A yes or no from the person at the terminal. */
import { plain } from "./print.ts";

export async function ask(question: string): Promise<boolean> {
  const { createInterface } = await import("node:readline/promises");
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await lines.question(`${plain(question)} [y/N] `).finally(() => lines.close());
  return /^y(es)?$/i.test(answer.trim());
}
