/** The supervisor's record: what its child printed, and how each run of it ended. */
import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { readContact, type Role } from "../../../shared/server/contact.ts";
import { scrub } from "../../../shared/server/log.ts";

/** One older file is kept beside it. */
const FILE_BYTES = 1024 * 1024;

export const outputPath = (folder: string, role: Role): string => join(folder, "logs", `${role}-output.log`);

/** Each line also goes to the pane, or to the service's journal. */
export function recorder(folder: string, role: Role, secrets: string[]): (line: string) => void {
  const path = outputPath(folder, role);
  return (line) => {
    const text = `${new Date().toISOString()} ${scrub(line, [...secrets, readContact(folder, role)?.token ?? ""])}\n`;
    process.stdout.write(text);
    try {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) >= FILE_BYTES) renameSync(path, `${path}.1`);
      appendFileSync(path, text, { mode: 0o600 });
    } catch (error) {
      // A full disk is no reason to stop supervising.
      process.stdout.write(`Cannot write ${path}: ${String(error)}\n`);
    }
  };
}
