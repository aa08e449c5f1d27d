/** Managed sessions that were lost with their tmux server. */
import { z } from "zod";
import { Agent } from "./session.ts";

export const Lost = z.object({
  id: z.string().describe("The id that it had. A restored session gets a new one."),
  name: z.string(),
  agent: Agent,
  folder: z.string().describe("With the home folder as `~`."),
  conversation: z.string().optional().describe("What it resumes. Without one, an agent starts afresh."),
  command: z
    .string()
    .optional()
    .describe(
      "The custom command that started it, so it must be confirmed. Of one that ran an agent, only the agent is started.",
    ),
});
export type Lost = z.infer<typeof Lost>;

export const Outcome = Lost.extend({
  state: z
    .enum(["restored", "running", "needs_confirmation", "failed"])
    .describe("`running`: another session has its conversation. After the last two it stays restorable."),
  session: z.object({ id: z.string(), name: z.string() }).optional().describe("The session that it now is."),
  reason: z.string().optional().describe("Why it failed, as a sentence."),
});
export type Outcome = z.infer<typeof Outcome>;
