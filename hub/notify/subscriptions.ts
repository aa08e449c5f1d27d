/** Each device's subscription, choices and last failure. A row ends with its device. */
import { ApiError } from "../../shared/api/error.ts";
import { Choice, type PushState, type Subscription } from "../../shared/api/hub.ts";
import type { Database } from "../../shared/server/database.ts";
import type { Failure } from "./service.ts";

interface Row {
  /** Null while notifications are off. */
  endpoint: string | null;
  keys: string | null;
  choices: string;
  failure: string | null;
}

export class Subscriptions {
  constructor(private readonly db: Database) {}

  stateOf(device: string): PushState {
    const row = this.#row(device);
    return {
      on: Boolean(row?.endpoint),
      choices: row ? (JSON.parse(row.choices) as Choice[]) : Choice.options,
      failure: row?.failure ? (JSON.parse(row.failure) as PushState["failure"]) : undefined,
    };
  }

  of(device: string): Subscription | undefined {
    const row = this.#row(device);
    if (!row?.endpoint || !row.keys) return undefined;
    return { endpoint: row.endpoint, keys: JSON.parse(row.keys) as Subscription["keys"] };
  }

  start(device: string, { endpoint, keys }: Subscription): void {
    this.db.transaction(() => {
      // A browser that lost its cookie comes back as a new device, and must not get each push twice.
      this.#endAt(endpoint);
      this.choose(device, this.stateOf(device).choices);
      this.db
        .prepare("UPDATE subscriptions SET endpoint = ?, keys = ?, failure = NULL WHERE device = ?")
        .run(endpoint, JSON.stringify(keys), device);
    })();
  }

  /** The choices stay, for the next time. */
  end(device: string): void {
    this.db
      .prepare("UPDATE subscriptions SET endpoint = NULL, keys = NULL, failure = NULL WHERE device = ?")
      .run(device);
  }

  choose(device: string, choices: Choice[]): void {
    const { changes } = this.db
      .prepare(
        `INSERT INTO subscriptions (device, choices) SELECT id, ? FROM devices WHERE id = ?
         ON CONFLICT (device) DO UPDATE SET choices = excluded.choices`,
      )
      .run(JSON.stringify(Choice.options.filter((choice) => choices.includes(choice))), device);
    if (changes === 0) throw new ApiError(401, "signed_out", "Signed out.");
  }

  /** By endpoint, since the device may have subscribed anew while the push was on its way. */
  recordOutcome(endpoint: string, failure: Failure | undefined): void {
    this.db
      .prepare("UPDATE subscriptions SET failure = ? WHERE endpoint = ?")
      .run(failure ? JSON.stringify({ at: Date.now(), message: failure.message }) : null, endpoint);
    if (failure?.gone) this.#endAt(endpoint);
  }

  #endAt(endpoint: string): void {
    this.db.prepare("UPDATE subscriptions SET endpoint = NULL, keys = NULL WHERE endpoint = ?").run(endpoint);
  }

  #row(device: string): Row | undefined {
    return this.db.prepare<[string], Row>("SELECT * FROM subscriptions WHERE device = ?").get(device);
  }
}
