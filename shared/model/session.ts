/** A session is one tmux pane, as the rest of tmuster sees it. */
import { z } from "zod";
import { Prompt } from "./prompt.ts";

export const Agent = z.enum(["claude", "codex", "opencode", "gemini", "shell"]);
export type Agent = z.infer<typeof Agent>;

export const Status = z.enum(["idle", "working", "review"]);
export type Status = z.infer<typeof Status>;

export const Reason = z.enum(["prompt", "done", "error", "limit", "exited"]);
export type Reason = z.infer<typeof Reason>;

export const Receipt = z.object({
  id: z.string(),
  state: z
    .enum(["delivered", "queued", "unconfirmed", "refused"])
    .describe("A send that is refused at once is an error reply. `refused` marks one that had been queued."),
  reason: z.string().optional().describe("Why it is not delivered, as a sentence."),
});
export type Receipt = z.infer<typeof Receipt>;

export const Candidate = z.object({ id: z.string(), title: z.string().optional(), preview: z.string().optional() });
export type Candidate = z.infer<typeof Candidate>;

export const Session = z.object({
  id: z.string(),
  name: z.string(),
  node: z.string(),
  stale: z.literal(true).optional().describe("Its node is not connected, and this is how it last stood."),
  kind: z.enum(["agent", "system"]),
  agent: Agent,
  cwd: z.string(),
  folder: z.string().describe("`cwd` for display, with the home folder as `~`."),
  branch: z.string().optional(),
  status: Status,
  reason: Reason.optional().describe("Set in `review`. `exited` also stays once it has been seen."),
  prompt: Prompt.optional().describe("Set whenever `reason` is `prompt`."),
  failed: z.literal(true).optional().describe("The last turn ended in an error or a limit, and can be retried."),
  detail: z.string().optional().describe("One line: what the agent last said, or now asks."),
  mark: z.string().optional().describe("Names what awaits a look. Pass it to `seen`."),
  changedAt: z.number().optional().describe("When the transcript last moved, in ms, by the node's clock."),
  managed: z.boolean().describe("Created or adopted, so it is stopped without a warning."),
  tmux: z.object({ session: z.string(), pane: z.string() }),
  conversation: z
    .object({ id: z.string(), link: z.enum(["exact", "inferred", "picked"]) })
    .optional()
    .describe("Absent while the pane's conversation is unknown."),
  candidates: z.array(Candidate).optional().describe("Where no exact link exists: conversations the pane may hold."),
  sends: z.array(Receipt.extend({ preview: z.string() })).describe("Messages not known to have arrived, oldest first."),
});
export type Session = z.infer<typeof Session>;
