#!/usr/bin/env node
/** The `tmuster` executable. */
import { fileURLToPath } from "node:url";
import { CommanderError } from "commander";
import { ApiError, messageOf } from "../../shared/api/error.ts";
import { plain } from "./print.ts";
import { createProgram } from "./program.ts";
import { readSettings } from "./settings.ts";

// As in `tmuster ls | head -1`.
process.stdout.on("error", () => process.exit());

const webFolder = fileURLToPath(new URL("web", import.meta.url));
const program = createProgram((json) => ({ settings: readSettings(process.env, webFolder), json }));
try {
  await program.parseAsync();
} catch (error) {
  // Commander has printed the help or the version.
  if (error instanceof CommanderError && /help|version/i.test(error.code)) process.exit(error.exitCode);
  const message = plain(messageOf(error))
    .replace(/^error: /, "")
    .replace(/\s*\n\s*/g, " ");
  const code = error instanceof ApiError ? error.code : error instanceof CommanderError ? "usage" : "failed";
  console.error(process.argv.includes("--json") ? JSON.stringify({ error: { code, message } }) : `tmuster: ${message}`);
  process.exit(1);
}
