/** The commands that show and answer prompts, and explain a status. */
import type { Option, Prompt } from "../../../shared/model/prompt.ts";
import { Connection } from "../connection.ts";
import { type Context, print, statusWords, table } from "../print.ts";

function promptWords({ id, question, subject, diffs, screen, options }: Prompt): string {
  const about = diffs?.map(({ path, patch }) => `${path}\n${patch}`).join("\n") ?? subject ?? screen;
  const rows = options.map(({ id: option, label, effect, checked }) => [
    option,
    effect,
    `${checked === undefined ? "" : checked ? "[x] " : "[ ] "}${label}`,
  ]);
  return [question, about?.replace(/^/gm, "    "), table(rows), `Prompt ${id}`].filter(Boolean).join("\n\n");
}

/** An option's id, its label, or `allow` or `deny`. The two words never pick what widens permissions. */
function optionFor(typed: string, options: Option[]): string {
  const word = typed.trim().toLowerCase();
  const found =
    options.find(({ id }) => id === word) ??
    options.find(({ effect, label }) => (/^(allow|deny)$/.test(word) ? effect === word : label.toLowerCase() === word));
  return found?.id ?? typed;
}

export async function answer(
  context: Context,
  target: string,
  typed: string | undefined,
  options: { prompt?: string; text?: string; press?: boolean },
): Promise<void> {
  const { node, s } = await new Connection(context.settings).find(target);
  const before = await node.getSession({ s });
  if (!before.prompt) throw new Error(`${before.name} is not asking anything. It is ${statusWords(before)}.`);
  if (typed === undefined) return print(context, before.prompt, promptWords(before.prompt));
  const prompt = options.prompt ?? before.prompt.id;
  const after = await (options.press
    ? node.press({ s, prompt, key: typed.trim().toLowerCase() as "enter" })
    : node.answer({ s, prompt, option: optionFor(typed, before.prompt.options), text: options.text }));
  print(context, after, after.prompt ? promptWords(after.prompt) : `Answered: ${before.prompt.text}`);
}

export async function answers(context: Context, { node, last }: { node: string; last: number }): Promise<void> {
  const reply = await new Connection(context.settings).node(node).listAnswers({ limit: last });
  const rows = reply.answers.map(({ at, session, asked, answer: given, who, from }) =>
    [new Date(at).toLocaleString(), session.name, given ?? "(not seen)", `${who} from ${from}`, asked].map((cell) =>
      cell.replace(/\s+/g, " ").slice(0, 120),
    ),
  );
  print(
    context,
    reply,
    rows.length ? table([["WHEN", "SESSION", "ANSWER", "BY", "ASKED"], ...rows]) : "Nothing has been answered yet.",
  );
}

export async function why(context: Context, target: string): Promise<void> {
  const { node, s } = await new Connection(context.settings).find(target);
  const reply = await node.explain({ s });
  print(context, reply, `${reply.because}\n\n${table(reply.signals.map(({ name, value }) => [name, value]))}`);
}
