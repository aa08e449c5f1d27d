/** `tmuster transcript` */
import { loadTranscripts } from "../../../node/index.ts";
import { type Context, pageWords, print, table } from "../print.ts";
import { localPath } from "../settings.ts";

export async function transcript(
  context: Context,
  file: string,
  { last, summary }: { last: number; summary?: boolean },
): Promise<void> {
  const { readFileChat, summariseFile } = await loadTranscripts();
  if (!summary) {
    const page = await readFileChat(localPath(file), last);
    return print(context, page, pageWords(page));
  }
  const facts = await summariseFile(localPath(file));
  const tokens = Object.entries(facts.tokens).map(([kind, count]) => `${count} ${kind}`);
  const rows = Object.entries({ ...facts, tokens: tokens.join(", ") }).map(([name, value]) => [
    name,
    `${value ?? "none"}`.replace(/\s+/g, " "),
  ]);
  print(context, facts, table(rows));
}
