/** All that a node serves. */
import { z } from "zod";
import { ChatPage, Command, EntryDetail } from "../model/entry.ts";
import { Cells } from "../model/frames.ts";
import { FolderPath, Folders, Launch, Message, Name, Preset } from "../model/launch.ts";
import { MAX_OUTPUT_LINES, MAX_PAGE_ENTRIES, PAGE_ENTRIES } from "../model/limits.ts";
import { OutboxRecord } from "../model/log.ts";
import { Machine } from "../model/node.ts";
import { type Actor, Answer, Explanation, Key } from "../model/prompt.ts";
import { Lost, Outcome } from "../model/restore.ts";
import { Receipt, Session } from "../model/session.ts";
import type { Handlers, Operations, SocketHandlers, SocketRoutes } from "./operation.ts";

export const Nothing = z.object({});
export const SessionList = z.object({ sessions: z.array(Session) });

const Flag = z.union([z.boolean(), z.stringbool()]);
export const count = (max: number): z.ZodCoercedNumber<number> => z.coerce.number<number>().int().min(1).max(max);

const Target = z.object({ s: z.string().describe("A session's name or id, matched exactly.") });
const Thread = Target.extend({
  subagent: z
    .string()
    .regex(/^[\w-]{1,80}$/, "is not a subagent's id")
    .optional(),
});
const SendDetail = Receipt.extend({ text: z.string().optional() });
const SendTarget = Target.extend({ id: z.string().describe("The receipt's id, or the send's key.") });

export const nodeOperations = {
  listSessions: {
    method: "GET",
    path: "/api/sessions",
    summary: "List the sessions",
    scope: "read",
    input: Nothing,
    output: SessionList,
  },
  getSession: {
    method: "GET",
    path: "/api/sessions/{s}",
    summary: "Look at one session afresh",
    scope: "read",
    input: Target,
    output: Session,
  },
  launch: {
    method: "POST",
    path: "/api/workers",
    summary: "Start a session",
    scope: "owner",
    input: Launch,
    output: Session,
  },
  adopt: {
    method: "POST",
    path: "/api/adopt",
    summary: "Manage a session that was started by hand",
    scope: "control",
    input: z.object({ name: Target.shape.s }),
    output: Session,
  },
  rename: {
    method: "POST",
    path: "/api/sessions/{s}/rename",
    summary: "Rename a session",
    scope: "control",
    input: Target.extend({ name: Name }),
    output: Session,
  },
  interrupt: {
    method: "POST",
    path: "/api/sessions/{s}/interrupt",
    summary: "Interrupt the agent's turn, or a shell's command",
    scope: "control",
    input: Target,
    output: Session,
  },
  stop: {
    method: "DELETE",
    path: "/api/sessions/{s}",
    summary: "Close the session's pane, and no other",
    scope: "control",
    input: Target,
    output: Nothing,
  },
  resume: {
    method: "POST",
    path: "/api/sessions/{s}/resume",
    summary: "Start an exited agent again on its conversation; in a new session if a shell has its pane",
    scope: "owner",
    input: Target,
    output: Session,
  },
  fork: {
    method: "POST",
    path: "/api/sessions/{s}/fork",
    summary: "Start a new session on a copy of this one's conversation",
    scope: "owner",
    input: Target.extend({ name: Name.optional() }),
    output: Session,
  },
  toShell: {
    method: "POST",
    path: "/api/sessions/{s}/shell",
    summary: "Turn an exited session into a shell",
    scope: "owner",
    input: Target,
    output: Session,
  },
  listLost: {
    method: "GET",
    path: "/api/lost",
    summary: "List the managed sessions that were lost with their tmux server",
    scope: "owner",
    input: Nothing,
    output: z.object({ sessions: z.array(Lost) }),
  },
  restore: {
    method: "POST",
    path: "/api/restore",
    summary: "Bring lost sessions back, each in its folder and on its conversation",
    scope: "owner",
    input: z.object({
      ids: z.array(z.string()).optional().describe("Default: all."),
      confirmed: z
        .array(z.string())
        .optional()
        .describe("The ids of those whose custom command the user has agreed to."),
    }),
    output: z.object({ outcomes: z.array(Outcome) }),
  },
  dismissLost: {
    method: "DELETE",
    path: "/api/lost/{id}",
    summary: "Forget a lost session; its transcript stays",
    scope: "control",
    input: Lost.pick({ id: true }),
    output: Nothing,
  },
  seen: {
    method: "POST",
    path: "/api/sessions/{s}/seen",
    summary: "Mark a finished turn as viewed",
    scope: "read",
    input: Target.extend({ mark: z.string().optional().describe("If given, a later turn stays in review.") }),
    output: Session,
  },
  pick: {
    method: "POST",
    path: "/api/sessions/{s}/conversation",
    summary: "Say which of its candidates a pane holds",
    scope: "control",
    input: Target.extend({ conversation: z.string() }),
    output: Session,
  },
  send: {
    method: "POST",
    path: "/api/sessions/{s}/send",
    summary: "Send a message, or queue it until the agent can take it",
    scope: "control",
    input: Target.extend({
      text: Message,
      key: z.string().min(1).max(200).optional().describe("A repeated key sends nothing twice."),
      pasted: z.boolean().optional().describe("Not the owner's own words: goes as one paste, which the CLI may mark."),
    }),
    output: Receipt,
  },
  retry: {
    method: "POST",
    path: "/api/sessions/{s}/retry",
    summary: "Try a failed turn again, once however often it is asked",
    scope: "control",
    input: Target,
    output: Receipt,
  },
  compact: {
    method: "POST",
    path: "/api/sessions/{s}/compact",
    summary: "Have the agent replace its context with a summary",
    scope: "control",
    input: Target,
    output: Receipt,
  },
  commands: {
    method: "GET",
    path: "/api/sessions/{s}/commands",
    summary: "List the agent's usual slash commands, and the user's own",
    scope: "read",
    input: Target,
    output: z.object({ commands: z.array(Command) }),
  },
  answer: {
    method: "POST",
    path: "/api/sessions/{s}/answer",
    summary: "Answer the prompt that was shown; 409 if it is gone",
    scope: "control",
    input: Target.extend({ prompt: z.string(), option: z.string(), text: Message.optional() }),
    output: Session,
  },
  press: {
    method: "POST",
    path: "/api/sessions/{s}/keys",
    summary: "Press one key in the dialog that was shown; 409 if it is gone",
    scope: "control",
    input: Target.extend({ prompt: z.string(), key: Key }),
    output: Session,
  },
  listAnswers: {
    method: "GET",
    path: "/api/answers",
    summary: "List what was asked and answered, newest first",
    scope: "read",
    input: z.object({
      limit: count(MAX_PAGE_ENTRIES).default(PAGE_ENTRIES),
      before: count(Number.MAX_SAFE_INTEGER).optional(),
    }),
    output: z.object({ answers: z.array(Answer) }),
  },
  explain: {
    method: "GET",
    path: "/api/sessions/{s}/signals",
    summary: "Say why a session has its status",
    scope: "read",
    input: Target,
    output: Explanation,
  },
  listSends: {
    method: "GET",
    path: "/api/sessions/{s}/sends",
    summary: "List the messages that have not arrived, with their text; by id also for a session that has ended",
    scope: "read",
    input: Target,
    output: z.object({ sends: z.array(SendDetail) }),
  },
  getSend: {
    method: "GET",
    path: "/api/sessions/{s}/sends/{id}",
    summary: "Get a message's receipt, and its text until it is delivered",
    scope: "read",
    input: SendTarget,
    output: SendDetail,
  },
  editSend: {
    method: "POST",
    path: "/api/sessions/{s}/sends/{id}",
    summary: "Change a queued message, which keeps its place; 409 once it has gone out",
    scope: "control",
    input: SendTarget.extend({ text: Message }),
    output: Receipt,
  },
  dropSend: {
    method: "DELETE",
    path: "/api/sessions/{s}/sends/{id}",
    summary: "Cancel a queued message, or dismiss one that was refused or is unconfirmed",
    scope: "control",
    input: SendTarget,
    output: Nothing,
  },
  output: {
    method: "GET",
    path: "/api/sessions/{s}/output",
    summary: "Read the pane's last lines, scrollback included",
    scope: "read",
    input: Target.extend({ lines: count(MAX_OUTPUT_LINES).default(200), colour: Flag.default(false) }),
    output: z.object({ output: z.string() }),
  },
  chat: {
    method: "GET",
    path: "/api/sessions/{s}/transcript-state",
    summary: "Read a page of the conversation",
    scope: "read",
    input: Thread.extend({ limit: count(MAX_PAGE_ENTRIES).default(PAGE_ENTRIES), before: z.string().optional() }),
    output: ChatPage,
  },
  entry: {
    method: "GET",
    path: "/api/sessions/{s}/entries/{id}",
    summary: "Read one entry whole, with its raw records",
    scope: "read",
    input: Thread.extend({ id: z.string() }),
    output: EntryDetail,
  },
  image: {
    method: "GET",
    path: "/api/sessions/{s}/entries/{id}/images/{index}",
    summary: "Read one of an entry's images",
    scope: "read",
    input: Thread.extend({ id: z.string(), index: z.coerce.number<number>().int().min(0) }),
    output: "image",
  },
  presets: {
    method: "GET",
    path: "/api/presets",
    summary: "List what can be launched, with the permission mode in force in a folder",
    scope: "read",
    input: z.object({ cwd: FolderPath.default("~") }),
    output: z.object({ presets: z.array(Preset) }),
  },
  folders: {
    method: "GET",
    path: "/api/folders",
    summary: "List the folders inside a folder, and the recent ones",
    scope: "control",
    input: z.object({ path: FolderPath.default("~") }),
    output: Folders,
  },
  makeFolder: {
    method: "POST",
    path: "/api/folders",
    summary: "Make a folder",
    scope: "control",
    input: z.object({ path: FolderPath }),
    output: Folders,
  },
  machine: {
    method: "GET",
    path: "/api/machine",
    summary: "Give the machine's version, load, memory, disk and capabilities",
    scope: "read",
    input: Nothing,
    output: Machine,
  },
  logs: {
    method: "GET",
    path: "/api/logs",
    summary: "Read the log records that the node still holds, oldest first",
    scope: "read",
    input: z.object({
      after: z.string().optional().describe("A record's `cursor`."),
      limit: count(MAX_PAGE_ENTRIES).default(MAX_PAGE_ENTRIES),
    }),
    output: z.object({ records: z.array(OutboxRecord) }),
  },
} as const satisfies Operations;

export const nodeSockets = {
  terminal: {
    path: "/ws/sessions/{s}/terminal",
    summary: "The live pane: binary frames both ways, and `resize`, `ack` and `take` frames from the viewer",
    scope: "owner",
    input: Target.extend({
      cols: Cells.default(80),
      rows: Cells.default(24),
      follow: Flag.default(false).describe("The viewer can draw any grid, and is told which in `layout` frames."),
    }),
  },
  chat: {
    path: "/ws/sessions/{s}/chat",
    summary: "The conversation: a `page`, then each `update`",
    scope: "read",
    input: Target.extend({ limit: count(MAX_PAGE_ENTRIES).default(PAGE_ENTRIES) }),
  },
  outbox: {
    path: "/ws/outbox",
    summary: "One node's log records and changes after their cursors, a snapshot, then both as they happen",
    scope: "read",
    input: z.object({ after: z.string().optional(), logsAfter: z.string().optional() }),
  },
} as const satisfies SocketRoutes;

export const CAPABILITIES = [
  ...Object.keys(nodeOperations),
  ...Object.keys(nodeSockets).map((name) => `${name} socket`),
];

/** A node as the hub holds it. Nothing in here says where the node runs. */
export interface NodeApi {
  operations: Handlers<typeof nodeOperations, Actor>;
  sockets: SocketHandlers<typeof nodeSockets>;
}
