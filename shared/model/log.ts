/** A line of a log, as a node keeps it and as the hub archives it. */
import { z } from "zod";

export const LEVELS = ["info", "warn", "error"] as const;
export const Level = z.enum(LEVELS);
export type Level = z.infer<typeof Level>;

export const LogRecord = z.object({
  time: z.string().max(40).describe("By the clock of the machine that wrote it."),
  level: Level,
  message: z.string(),
  fields: z.record(z.string(), z.string()),
});
export type LogRecord = z.infer<typeof LogRecord>;

export const OutboxRecord = LogRecord.extend({
  cursor: z
    .string()
    .regex(/^\w{1,64}:\d{1,15}$/)
    .describe("The node's id and the record's number, which rises by one."),
});
export type OutboxRecord = z.infer<typeof OutboxRecord>;

export const ArchivedRecord = OutboxRecord.partial({ cursor: true }).extend({
  seq: z.number().describe("Rises in the order in which the hub got the records. Pass it as `after` or `before`."),
  source: z.string().describe("`hub`, or a node's name."),
});
export type ArchivedRecord = z.infer<typeof ArchivedRecord>;

/** `/ws/logs`: the newest records that match, then each later one. Oldest first. */
export interface LogFrame {
  type: "page" | "more";
  records: ArchivedRecord[];
}
