/** What the scripted model can be told to do, in terms that hold for every CLI. */

export type Tool =
  /** `approval` makes Codex ask first. Claude asks by itself for any command that writes. */
  | { shell: string; approval?: boolean }
  /** Claude must have read the file in an earlier step. */
  | { edit: string; from: string; to: string }
  /** For Claude, after reading the file if it exists. */
  | { write: string; content: string }
  /** For Codex: JavaScript that calls its tools. */
  | { script: string }
  | { read: string }
  | { image: string }
  | { plan: [text: string, status: "pending" | "in_progress" | "completed"][] }
  /** For Claude in plan mode: first the plan's text, then `true` to ask for approval. */
  | { propose: string | true }
  | { subagent: string }
  /** Calls the tool `note` of the MCP server `lab` with this text. */
  | { mcp: string }
  /** `also` is a second question with the same options. Codex is not asked it. */
  | { ask: string; also?: string; options: string[]; multiple?: boolean };

/** One response. A turn goes on to the next step for as long as steps call tools. */
export interface Step {
  think?: string;
  text?: string;
  tools?: Tool[];
  /** Before the first token: a time in ms, or a promise that the test resolves. */
  wait?: number | Promise<unknown>;
  /** The same, between the text and the end of the response. */
  hold?: number | Promise<unknown>;
  /** A `limit` lasts for hours. A `throttle` is a 429 that asks for another try in a moment. */
  fail?: "error" | "limit" | "throttle";
}

/** A request, as far as a script cares. */
export interface Asked {
  /** The newest thing that a person said. */
  prompt: string;
  /** How many responses the model has given since. */
  step: number;
  /** As JSON, or as plain text. */
  wantsTitle: boolean | "text";
  cwd: string;
  /** In plan mode: where Claude wants its plan, or any text for Codex. */
  planning?: string;
}

export interface Stream {
  event(type: string, fields?: object): void;
  /** An event with no name. */
  data(fields: object): void;
  /** Where `Step.hold` applies. */
  hold(): Promise<unknown>;
}

export interface Dialect {
  read(body: never): Asked;
  failure(kind: NonNullable<Step["fail"]>): { status: number; error: object; headers?: Record<string, string> };
  respond(step: Step, asked: Asked, body: never, stream: Stream): Promise<void>;
}

/** The questions of one call, each with the fields that they share. */
export function questionsOf({ ask, also }: { ask: string; also?: string }, shared: object): object[] {
  return [ask, ...(also ? [also] : [])].map((question, at) => ({ question, header: `Part ${at + 1}`, ...shared }));
}

/** Context that a CLI adds in the user's name. */
export const INJECTED =
  /^\s*(<(system-reminder|environment_context|turn_aborted|local-command|command-name|image\b|\/image)|Tool loaded|Message Type: FINAL|\[Image: source|# AGENTS\.md)/;
