/** How the CLI finds the hub or node that runs on its machine. */
import { readFileSync } from "node:fs";
import { join } from "node:path";

export type Role = "hub" | "node";

export interface Contact {
  url: string;
  /** What a node was told to listen on. */
  host?: string;
  /** Good for one run, so it is worth nothing to whatever takes the port after a crash. */
  token: string;
}

export function contactPath(stateFolder: string, role: Role): string {
  return join(stateFolder, `${role}.json`);
}

export function readContact(stateFolder: string, role: Role): Contact | undefined {
  try {
    return JSON.parse(readFileSync(contactPath(stateFolder, role), "utf8")) as Contact;
  } catch {
    return undefined;
  }
}
