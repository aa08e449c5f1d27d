/** What tmuster needs from each CLI. Only `agents/<cli>` knows how one behaves. */
import type { Command } from "../../shared/model/entry.ts";
import type { Launch, Preset } from "../../shared/model/launch.ts";
import type { Option, Prompt } from "../../shared/model/prompt.ts";
import type { Agent, Candidate, Session } from "../../shared/model/session.ts";
import type { Environment } from "../../shared/server/programs.ts";
import type { Process } from "../processes/process.ts";
import type { PaneView } from "../tmux/panes.ts";
import type { OpenCall } from "../transcripts/calls.ts";
import type { Journal } from "../transcripts/lines.ts";
import type { Segment } from "../transcripts/source.ts";
import type { Fact } from "./fact.ts";
import type { Json } from "./json.ts";

export type Screen =
  /** The input box, empty. The only screen that takes a message. */
  (
    | { kind: "ready"; busy: boolean }
    /** The input box with text in it. `pieces` is what shows of it, around the CLI's placeholders. */
    | { kind: "draft"; busy: boolean; pieces: string[] }
    | { kind: "dialog" }
    | { kind: "unknown" }
  ) & {
    /** What it says of a usage limit that holds up a turn which has not ended. */
    limit?: string;
  };

/** A dialog that an adapter has recognised, as far as the screen shows it. */
export interface Dialog {
  kind: Exclude<Prompt["kind"], "unknown">;
  question: string;
  subject?: string;
  /** Part of the subject is off the screen. */
  cut?: boolean;
  /** Differs between two dialogs with the same words, where the screen shows that one was answered. */
  serial?: number;
  /** In the order in which the arrow keys reach them. */
  options: Option[];
  highlighted: number;
  /** The options stand in a row. */
  sideways?: boolean;
  /** An option that takes text has to be opened first. */
  enterOpensText?: boolean;
  /** The last option stands for the dialog's next tab, which the right arrow opens. */
  endsInTab?: boolean;
}

/** What is known of a dialog besides the screen, for one that shows only a part of its list. */
export interface Background {
  calls: OpenCall[];
  /** As the last look read it, if no call has ended since. */
  before: Dialog | undefined;
}

/** The CLI's own word on what it is doing. */
export interface Signal {
  state: "busy" | "idle" | "waiting";
  since?: number;
  /** Idle, but not yet ready for everything. */
  starting?: boolean;
}

export type Conversation = NonNullable<Session["conversation"]> & {
  /** Absent until the CLI writes the transcript, which is at the first prompt. */
  path?: string;
};

/** The user's choice among candidates. It holds while the pane's `label` stays the same. */
export interface Pick {
  id: string;
  label: string;
}

export interface Evidence {
  /** The agent's processes, launchers first. */
  processes: Process[];
  /** The agent's environment. */
  env: Environment;
  cwd: string;
  view: PaneView;
  previous: Conversation | undefined;
  /** This same process has been seen with a conversation. */
  boundBefore: boolean;
  pick: Pick | undefined;
  /** Whether another running pane is taken to hold that conversation. */
  heldElsewhere(id: string): boolean;
  openFiles(pid: number): Promise<string[]>;
  /** The last prompts and reply of a transcript. */
  recall(path: string): Promise<{ prompts: string[]; reply: string | undefined }>;
}

export interface Binding {
  conversation?: Conversation;
  candidates?: Candidate[];
  /** It has no conversation yet, and will make one at its first prompt. */
  fresh?: boolean;
  /** It is still opening the conversation that it was started on, and a message now would begin another. */
  loading?: boolean;
  /** Why its conversation cannot be read, as a sentence. */
  notice?: string;
  /** What the pane calls its conversation. */
  label?: string;
  signal?: Signal;
  /** A file whose change means that all this should be worked out again. */
  watch?: string;
}

export interface Carried {
  flags: string[];
  env: Environment;
}

export type LaunchOptions = Omit<Launch, "name" | "cwd" | "preset" | "command" | "prompt"> & {
  /** The conversation to start on a copy of. */
  fork?: { id: string; path: string };
  carried?: Carried;
};

export interface Adapter extends Omit<Preset, "id" | "path" | "modeInForce"> {
  id: Exclude<Agent, "shell">;
  program: string;
  /** Variables that the CLI sets for its children. A CLI that inherits them takes itself for a child. */
  markers: RegExp;

  /** Whether this is the interactive CLI. `program` is the script if an interpreter runs it. */
  recognises(program: string, args: string[]): boolean;
  launchArguments(this: void, options: LaunchOptions, env?: Environment): string[];
  /** The flags that set its model and permissions, by how many words follow, and the variables that say where its files are. */
  carries: { switches: RegExp; values: RegExp; lists?: RegExp; variables: RegExp };
  modeInForce(cwd: string, env: Environment): NonNullable<Preset["modeInForce"]>;
  /** Why it must not start in a folder where another of its kind has not had a message yet, if so. */
  harmsUnused?(cwd: string, env: Environment): string | undefined;
  bind(evidence: Evidence): Promise<Binding>;
  /** The built-in ones that are of use away from the terminal, then the user's and the project's own. */
  commands(cwd: string, env: Environment): Command[];
  compactCommand: string;

  /** What it would refuse, or record only later, during a turn. We hold that ourselves. */
  holdDuringTurn?: "messages" | "commands";
  /** How long after a paste it takes Enter for a newline. */
  pasteGuardMs?: number;
  /** How long it may take over a paste, during which the next would overtake it. */
  pasteGapMs?: number;
  /** A slash command runs only by way of its popup, which a space after it would close. */
  commandsNeedPopup?: boolean;
  /** Default: one. */
  escapesToInterrupt?: number;

  /** Pure. */
  readScreen(view: PaneView): Screen;
  /** For a screen that is a dialog. Pure. */
  readDialog(view: PaneView, background?: Background): Dialog | undefined;
  /** Splits text into pastes that the CLI takes as typed, in a pane of that height. Pure. */
  asTyped(text: string, rows: number): string[];
  /** Whether the CLI runs this itself, and so may never record it. Pure. */
  isCommand(text: string): boolean;

  /** Whether this CLI wrote the record. Pure. */
  wrote(record: Json): boolean;
  /** `path` is the file that the record is from. Pure. */
  decode(record: Json, path: string): Fact[];
  /** For a CLI whose transcripts are not files. */
  journal?(path: string): Journal;
  /** The earlier files that a transcript continues, oldest first. */
  ancestors(path: string): Promise<Segment[]>;
  subagentPath(path: string, id: string): Promise<string | undefined>;
}
