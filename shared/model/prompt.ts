/** A dialog that waits for the user, and what became of it. */
import { z } from "zod";
import { Diff } from "./entry.ts";

export const Effect = z
  .enum(["allow", "allow-always", "deny", "choice"])
  .describe(
    "`allow` is this once. Whatever widens permissions is `allow-always`. Shortcuts pick only `allow` or `deny`.",
  );
export type Effect = z.infer<typeof Effect>;

export const Option = z.object({
  id: z.string(),
  label: z.string(),
  effect: Effect,
  description: z.string().optional(),
  takesText: z.boolean().optional().describe("The answer must come with `text`."),
  checked: z.boolean().optional().describe("A tick box. Picking it flips it, and the prompt comes back with a new id."),
});
export type Option = z.infer<typeof Option>;

export const Prompt = z.object({
  id: z.string().describe("Names this one showing. The next prompt has another, even with the same words."),
  kind: z.enum(["command", "edit", "tool", "plan", "question", "startup", "unknown"]),
  text: z.string().describe("The question with its command, file or tool."),
  question: z.string(),
  subject: z.string().optional().describe("What is asked about, as plain text: the command, the plan, the folder."),
  diffs: z.array(Diff).optional().describe("The edit, where the transcript has it. It then says more than `subject`."),
  options: z.array(Option).describe("Empty for an unknown dialog, which is worked with keys."),
  screen: z.string().optional().describe("An unknown dialog as the pane shows it."),
});
export type Prompt = z.infer<typeof Prompt>;

export const Key = z.enum(["up", "down", "left", "right", "tab", "space", "enter", "escape"]);
export type Key = z.infer<typeof Key>;

export const Actor = z.object({
  who: z.string().describe("A device's label, or the kind of token."),
  from: z.string().describe("The caller's address, or `the terminal`."),
});
export type Actor = z.infer<typeof Actor>;

export const Answer = Actor.extend({
  seq: z.number(),
  at: z.number(),
  session: z.object({ id: z.string(), name: z.string() }),
  asked: z.string(),
  answer: z.string().nullable().describe("Null if the dialog closed in the terminal, where the choice is not seen."),
  effect: Effect.optional(),
});
export type Answer = z.infer<typeof Answer>;

export const Explanation = z.object({
  because: z.string().describe("The rule that gave the status, as a sentence."),
  signals: z.array(z.object({ name: z.string(), value: z.string() })),
});
export type Explanation = z.infer<typeof Explanation>;
