/** What a transcript record says, in terms that are the same for every CLI. */
import type { Diff, Entry, Step } from "../../shared/model/entry.ts";

type WithoutId<T> = T extends unknown ? Omit<T, "id"> : never;
export type Draft = WithoutId<Entry>;
export type ToolDraft = Extract<Draft, { kind: "tool" }>;

export interface InlineImage {
  type: string;
  base64: string;
}

export interface Tokens {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export type TurnState = "open" | "complete" | "interrupted" | "error" | "limit";

export type Fact =
  | {
      type: "entry";
      entry: Draft;
      /** For a CLI that writes a record again as it grows: of the entries with one key, the first is shown. */
      key?: string;
      /** The id of the tool call behind it. */
      call?: string;
      /** A script that calls tools. The first `action` that it causes takes its place. */
      script?: boolean;
      images?: InlineImage[];
      /** The edit that the call would make. Its line numbers are not known yet. */
      proposed?: Diff[];
      /** Where a command would run, if the call says. */
      folder?: string;
    }
  /** The reply that the model got to a call. `outputFile` holds the whole of an output that the CLI cut. */
  | { type: "result"; call: string; tool: Partial<ToolDraft>; images?: InlineImage[]; outputFile?: string }
  /** The CLI's own account of something a call did. It is better than the `result`, and may come before or after. */
  | { type: "action"; call: string; tool: ToolDraft }
  /** Images that belong to the next user entry. */
  | { type: "images"; images: InlineImage[] }
  /** The CLI took this text as input. It is the receipt of a send. */
  | { type: "heard"; text: string }
  /** Queued messages left the CLI's queue: for the model, or back into the input box. */
  | { type: "unqueue"; to: "model" | "box"; text?: string }
  /**
   * The record's place in a transcript that is a tree. No `parent` means the record before it.
   * A prompt that does not descend from the last one rewinds; `shallow` trusts only its own parent for that.
   */
  | { type: "link"; id: string; parent?: string | null; prompt?: "deep" | "shallow" }
  | { type: "rollback"; turns: number }
  /** Drops the prompt with that key, and all after it. With `ifAnswered`, a last turn that came to no reply stays. */
  | { type: "rewind"; key: string; ifAnswered?: boolean }
  /** While on, entries are copies of earlier ones. */
  | { type: "copies"; on: boolean }
  /** `ended` closes the turn only if it is still open. `beganAt` tells a fork's own turns from replayed ones. */
  | { type: "turn"; state: TurnState | "ended"; beganAt?: number }
  /** One response's usage. Of those with the same key, the largest counts. */
  | { type: "usage"; key: string; tokens: Tokens; contextTokens: number; contextWindow?: number }
  | { type: "model"; model: string }
  | { type: "conversation"; id: string; first?: boolean; forkedAt?: number }
  | { type: "task"; id: string; text?: string; status?: Step["status"] | "deleted" };

export interface Decoded {
  at: number | undefined;
  facts: Fact[];
}
