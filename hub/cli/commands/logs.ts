/** `tmuster logs` */
import { urlOf } from "../../../shared/api/client.ts";
import { routes } from "../../../shared/api/routes.ts";
import type { ArchivedRecord, LogFrame } from "../../../shared/model/log.ts";
import { Connection } from "../connection.ts";
import { type Context, print } from "../print.ts";

interface LogOptions {
  node?: string;
  level?: string;
  last: number;
  follow?: boolean;
}

function lineOf({ time, source, level, message, fields }: ArchivedRecord): string {
  const details = Object.entries(fields).map(
    ([name, value]) => `${name}=${/^\S+$/.test(value) ? value : JSON.stringify(value)}`,
  );
  return [new Date(time).toLocaleString("sv"), level.padEnd(5), source, message.replace(/\s+/g, " "), details.join(" ")]
    .join("  ")
    .trimEnd();
}

export async function logs(
  context: Context,
  words: string[],
  { node, level, last, follow }: LogOptions,
): Promise<void> {
  const connection = new Connection(context.settings);
  const query = { source: node, level, text: words.join(" ") || undefined, limit: last };
  if (!follow) {
    const reply = await connection.hub.readLogs(query);
    return print(context, reply, reply.records.map(lineOf).join("\n") || "No record matches.");
  }
  const { frames } = await import("../socket.ts");
  for await (const { records } of frames<LogFrame>(connection, urlOf(routes.hubSockets.logs, query)))
    for (const record of records) print(context, record, lineOf(record));
}
