/** A conversation, in the same shape for every CLI. */
import { z } from "zod";

const base = {
  id: z.string().describe("Stable within a conversation. Ids sort as strings into the conversation's order."),
  at: z.number().optional().describe("When the CLI recorded it, in ms."),
  cut: z.boolean().optional().describe("Part of it was too long. Fetch the entry by id for the whole."),
  images: z.number().optional().describe("How many images it holds. Fetch each by index."),
};

export const Step = z.object({ text: z.string(), status: z.enum(["pending", "active", "done"]) });
export type Step = z.infer<typeof Step>;

export const Diff = z.object({ path: z.string(), patch: z.string().describe("Unified hunks, without file headers.") });
export type Diff = z.infer<typeof Diff>;

export const Entry = z.discriminatedUnion("kind", [
  z.object({
    ...base,
    kind: z.literal("user"),
    text: z.string(),
    command: z.boolean().optional().describe("A slash command or a `!` command."),
    queued: z.boolean().optional().describe("The CLI holds it until the agent can take it."),
  }),
  z.object({ ...base, kind: z.literal("assistant"), text: z.string() }),
  z.object({ ...base, kind: z.literal("reasoning"), text: z.string() }),
  z.object({
    ...base,
    kind: z.literal("tool"),
    name: z.string(),
    text: z.string().describe("What it acts on: the command, file or query."),
    state: z.enum(["running", "done", "failed", "denied", "unfinished"]),
    input: z.string().optional(),
    output: z.string().optional(),
    diffs: z.array(Diff).optional(),
    subagent: z.string().optional().describe("Pass it as `subagent` to read that agent's conversation."),
  }),
  z.object({
    ...base,
    kind: z.literal("plan"),
    text: z.string().describe("A proposed plan in Markdown, or the reason for a change of steps."),
    steps: z.array(Step).optional(),
  }),
  z.object({
    ...base,
    kind: z.literal("notice"),
    topic: z.enum(["error", "limit", "interrupt", "compaction", "rewind", "output", "info"]),
    text: z.string(),
    output: z.string().optional().describe("A longer body, such as the summary of a compaction."),
  }),
]);
export type Entry = z.infer<typeof Entry>;

export const Command = z.object({ name: z.string().describe("Without its slash."), description: z.string() });
export type Command = z.infer<typeof Command>;

export const ChatInfo = z.object({
  model: z.string().optional(),
  contextTokens: z.number().optional(),
  contextWindow: z.number().optional().describe("Only where the CLI records it."),
  plan: z.array(Step).optional(),
});
export type ChatInfo = z.infer<typeof ChatInfo>;

export const ChatPage = z.object({
  entries: z.array(Entry).describe("Oldest first."),
  before: z.string().nullable().describe("Pass it back for older entries; null at the start."),
  source: z
    .enum(["transcript", "empty", "unreadable", "pane"])
    .describe("`empty`: nothing said yet. `unreadable`: records, but none that we know. `pane`: no transcript."),
  notice: z.string().optional().describe("Why there are no entries, as a sentence."),
  pane: z.string().optional().describe("The pane's text, when `source` is `pane` or `unreadable`."),
  info: ChatInfo,
});
export type ChatPage = z.infer<typeof ChatPage>;

export const EntryDetail = z.object({
  entry: Entry,
  records: z.array(z.string()).describe("The transcript lines behind it, as the CLI wrote them."),
});
export type EntryDetail = z.infer<typeof EntryDetail>;
