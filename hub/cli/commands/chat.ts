/** `tmuster chat` */
import { urlOf } from "../../../shared/api/client.ts";
import { routes } from "../../../shared/api/routes.ts";
import type { Entry } from "../../../shared/model/entry.ts";
import type { ChatFrame } from "../../../shared/model/frames.ts";
import { Connection } from "../connection.ts";
import { type Context, entryWords, pageWords, print } from "../print.ts";

export async function chat(
  context: Context,
  target: string,
  { follow, last }: { follow?: boolean; last?: number },
): Promise<void> {
  const connection = new Connection(context.settings);
  const { session, node, s } = await connection.find(target);
  if (!follow) {
    const page = await node.chat({ s, limit: last });
    print(context, page, pageWords(page));
    if (session.mark) await node.seen({ s, mark: session.mark });
    return;
  }

  const { frames } = await import("../socket.ts");
  /** What was last printed for the entries of the newest page and since. A line comes again only if it has changed. */
  let shown = new Map<string, string>();
  const news = (entries: Entry[]): string[] =>
    entries.flatMap((entry) => {
      const [words, before] = [entryWords(entry), shown.get(entry.id)];
      shown.set(entry.id, words);
      return words === before ? [] : words;
    });
  for await (const frame of frames<ChatFrame>(
    connection,
    urlOf(routes.nodeSockets.chat, { s, limit: last }, session.node),
  )) {
    if (frame.type === "update") print(context, frame, news(frame.entries).join("\n"));
    else {
      const { entries } = frame.page;
      print(context, frame, entries.length ? news(entries).join("\n") : pageWords(frame.page));
      shown = new Map(entries.map((entry) => [entry.id, entryWords(entry)]));
    }
  }
}
