/** Turns a request's parts into an operation's input, and any failure into an error reply. */
import type { z } from "zod";
import { ApiError } from "../api/error.ts";
import type { Log } from "./log.ts";

export function parseInput<Schema extends z.ZodType>(schema: Schema, fields: object): z.output<Schema> {
  const result = schema.safeParse(fields, { reportInput: true });
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message, input }) => {
    const field = path.join(".");
    if (input === undefined) return `${field} is missing.`;
    // Our own messages continue a sentence; zod's begin one.
    return /^[a-z]/.test(message) ? `${field} ${message}.` : `${field}: ${message}.`;
  });
  throw new ApiError(400, "invalid", problems.join(" "));
}

/** The cause of an unforeseen error goes to the log, not to the caller. */
export function asApiError(err: unknown, log: Log): ApiError {
  if (err instanceof ApiError) return err;
  log.error({ err }, "a request failed");
  return new ApiError(500, "internal", "tmuster failed unexpectedly. `tmuster logs --level error` has the cause.");
}
