/** How well what a pane shows agrees with a conversation, for CLIs that leave no exact link. */
import type { Evidence } from "./adapter.ts";

/** So much of a reply's end is no coincidence. */
const REPLY_CHARS = 30;
const RESUME_MS = 60_000;

export const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "");

/** Whether it was started on an earlier conversation, has not been seen with one, and may still be opening it. */
export function isResuming({ processes: [process], boundBefore }: Evidence, flag: RegExp): boolean {
  if (!process || boundBefore) return false;
  return process.argv.some((arg) => flag.test(arg)) && Date.now() - process.startedAt < RESUME_MS;
}

/** `history` is the rows above the input box, and a prompt's first row starts with `mark`. */
export function promptsShown(history: string[], mark: string): string[] {
  return history.flatMap((row) => (row.startsWith(mark) && letters(row)) || []);
}

/** One for each of its prompts on the screen, and one for the end of its last reply. */
export function agreement(
  history: string[],
  mark: string,
  { prompts, reply = "" }: Awaited<ReturnType<Evidence["recall"]>>,
): number {
  const said = prompts.map(letters);
  const ending = letters(reply).slice(-REPLY_CHARS);
  const matches = promptsShown(history, mark).filter((start) => said.some((prompt) => prompt.startsWith(start)));
  return matches.length + Number(ending.length === REPLY_CHARS && letters(history.join("")).includes(ending));
}

interface Possible {
  id: string;
  path?: string;
  /** The pane's title names it. That alone will do if the screen shows nothing of any. */
  named: boolean;
}

/** The one that agrees best with the screen. On a tie, the one that the pane had, or else none. */
export async function infer<T extends Possible>(
  pool: T[],
  history: string[],
  mark: string,
  { previous, recall, heldElsewhere }: Evidence,
): Promise<{ inferred: T | undefined; lastPrompts: Map<string, string | undefined> }> {
  const scored = await Promise.all(
    pool.map(async (one) => {
      const said = one.path ? await recall(one.path) : { prompts: [], reply: undefined };
      return { one, last: said.prompts.at(-1), score: agreement(history, mark, said) };
    }),
  );
  const best = Math.max(0, ...scored.map(({ score }) => score));
  const likely = scored.filter(({ one, score }) => (best ? score === best : one.named)).map(({ one }) => one);
  // One that another pane holds is ours only if it beats a rival: our own may be a moment from being stored.
  const beatsRival = likely.length === 1 && scored.length > 1;
  const free = likely.filter(({ id }) => beatsRival || id === previous?.id || !heldElsewhere(id));
  return {
    inferred: free.length === 1 ? free[0] : free.find(({ id }) => id === previous?.id),
    lastPrompts: new Map(scored.map(({ one, last }) => [one.id, last])),
  };
}
