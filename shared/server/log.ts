/** The log's front: nothing hands it a request or a message's text, and a secret that slips in is taken out. */
import type { Level, LogRecord } from "../model/log.ts";

const FIELD_CHARS = 4000;
const MAX_FIELDS = 20;
/** A shorter token would blot out ordinary words. */
const SECRET_CHARS = 8;
const SECRET_SHAPES =
  /(?<=bearer\s|tmuster1:|#\/login\/|(?:token|secret|password|api_?key)["']?[=:] ?["']?)[^\s"']+|(?<=:\/\/)[^\s/@]+(?=@)|\b(?:sk-|AIza|gh[pousr]_|github_pat_|xox[a-z]-|tskey-)[\w-]{8,}/gi;

export interface Log {
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
  error(fields: { err: unknown }, message: string): void;
}

/** Takes out what looks like a credential, and each of `secrets`. */
export function scrub(text: string, secrets: Iterable<string>): string {
  let scrubbed = text;
  for (const secret of secrets) if (secret.length >= SECRET_CHARS) scrubbed = scrubbed.replaceAll(secret, "[hidden]");
  return scrubbed.slice(0, 2 * FIELD_CHARS).replace(SECRET_SHAPES, "[hidden]");
}

export function cleanRecord({ time, level, message, fields }: LogRecord, secrets: Iterable<string>): LogRecord {
  const clean = (text: string): string => scrub(text, secrets).slice(0, FIELD_CHARS);
  const kept = Object.entries(fields).slice(0, MAX_FIELDS);
  return {
    time,
    level,
    message: clean(message),
    fields: Object.fromEntries(kept.map((field) => field.map(clean))) as LogRecord["fields"],
  };
}

/** A log that cannot be written is no reason to fail the work that it tells of. */
export function createLog(write: (record: LogRecord) => void, secrets: Iterable<string>): Log {
  const at =
    (level: Level): Log["info"] =>
    (given, message) => {
      const texts = Object.entries(given).flatMap(([name, value]: [string, unknown]): [string, string][] =>
        value === undefined ? [] : [[name, value instanceof Error ? (value.stack ?? value.message) : String(value)]],
      );
      const record = cleanRecord(
        { time: new Date().toISOString(), level, message, fields: Object.fromEntries(texts) },
        secrets,
      );
      try {
        write(record);
      } catch (error) {
        console.error(`Cannot write the log (${String(error)}): ${JSON.stringify(record)}`);
      }
    };
  return { info: at("info"), warn: at("warn"), error: at("error") };
}
