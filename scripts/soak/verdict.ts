/** Compares what was sent and logged with what arrived. Each gives one line for each broken promise. */
import type { Receipt } from "../../shared/model/session.ts";

export interface Sent extends Omit<Receipt, "id"> {
  text: string;
}

interface Logged {
  cursor?: string;
  time: string;
  message: string;
}

export function judgeSends(sent: Sent[], arrived: string[]): string[] {
  const places = new Map(sent.map(({ text }, place) => [text, place]));
  const [seen, broken] = [new Set<string>(), [] as string[]];
  let last = -1;
  for (const line of arrived) {
    const place = places.get(line);
    if (place === undefined) broken.push(`merged or mangled: ${line}`);
    else if (seen.has(line)) broken.push(`doubled: ${line}`);
    else if (place < last) broken.push(`out of order: ${line}`);
    seen.add(line);
    last = Math.max(last, place ?? -1);
  }
  for (const { text, state, reason } of sent) {
    if (state === "queued") broken.push(`stuck: ${text} (${reason})`);
    if (state === "delivered" && !seen.has(text)) broken.push(`lost: ${text}`);
    if (state === "refused" && seen.has(text)) broken.push(`refused, yet arrived: ${text}`);
  }
  return broken;
}

/** `held` is the node's own outbox, which may have let its oldest records go. */
export function judgeLog(held: Logged[], archived: Logged[]): string[] {
  const numberOf = (record: Logged | undefined): number => Number(record?.cursor?.split(":")[1] ?? 0);
  const told = ({ cursor, time, message }: Logged): string => `${cursor} ${time} ${message}`;
  const kept = new Set(archived.map(told));
  return [
    ...archived.flatMap((record, at) =>
      numberOf(record) === numberOf(archived[at - 1]) + 1 ? [] : `archived out of turn: ${told(record)}`,
    ),
    ...held.flatMap((record) => (kept.has(told(record)) ? [] : `not archived: ${told(record)}`)),
  ];
}
