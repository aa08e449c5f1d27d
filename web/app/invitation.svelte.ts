/** The code of a pairing link, from when the link is opened until its form is closed. */
import { recall, remember } from "../ui/storage.ts";

/** As long as a code is good for. */
const KEPT_MS = 600_000;

class Invitation {
  code = $state("");

  constructor() {
    const { code, at } = recall("pairing", { code: "", at: 0 });
    if (Date.now() - at < KEPT_MS) this.code = code;
    else this.drop();
  }

  /** Stored, because the login link that has to come first may open in another tab. */
  keep(code: string): void {
    this.code = code;
    remember("pairing", { code, at: Date.now() });
  }

  drop(): void {
    this.code = "";
    remember("pairing", undefined);
  }
}

export const invitation = new Invitation();
