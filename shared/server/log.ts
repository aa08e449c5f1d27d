/** The log: rotated JSON lines. Nothing hands it a request, a credential or a message's text. */
import { pino } from "pino";
import { createStream } from "rotating-file-stream";

export interface Log {
  info(fields: object, message: string): void;
  error(fields: { err: unknown }, message: string): void;
}

export function openLog(folder: string, name: string): Log {
  const file = createStream(name, { path: folder, size: "10M", rotate: 5, mode: 0o600 });
  file.on("error", (error) => console.error(`Cannot write the log: ${error.message}`));
  return pino({ base: null, timestamp: pino.stdTimeFunctions.isoTime }, file);
}
