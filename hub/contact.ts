/** How the CLI on the hub's machine finds the hub. */
import { readFileSync } from "node:fs";
import { join } from "node:path";

export interface Contact {
  url: string;
  /** Good for one run of the hub, so it is worth nothing to whatever takes the port after a crash. */
  token: string;
}

export function contactPath(stateFolder: string): string {
  return join(stateFolder, "hub.json");
}

export function readContact(stateFolder: string): Contact | undefined {
  try {
    return JSON.parse(readFileSync(contactPath(stateFolder), "utf8")) as Contact;
  } catch {
    return undefined;
  }
}
