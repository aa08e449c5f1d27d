/** What it takes to start a session. */
import { z } from "zod";
import { MESSAGE_BYTES, NAME_CHARS, SYSTEM_PROMPT_BYTES } from "./limits.ts";
import { Agent } from "./session.ts";

function textUpTo(bytes: number): z.ZodString {
  const fits = (text: string): boolean => new TextEncoder().encode(text).length <= bytes;
  return z.string().refine(fits, `is longer than the limit of ${bytes / 1024} KB`);
}

const NO_NUL = /^[^\0]*$/;

export const Message = textUpTo(MESSAGE_BYTES);

export const Name = z
  .string()
  .trim()
  .normalize()
  .min(1, "is empty")
  .max(NAME_CHARS, `is longer than ${NAME_CHARS} characters`)
  .refine((name) => !/[\p{Cc}/]/u.test(name), "cannot hold a slash or a control character")
  .refine((name) => !/^\.\.?$/.test(name), "cannot be . or ..")
  .refine((name) => !name.startsWith("tmuster-"), "cannot start with tmuster-, which marks tmuster's own sessions");

export const FolderPath = z.string().trim().min(1, "is empty").max(4096).regex(NO_NUL, "holds a NUL character");

/** A value that follows a CLI's flag, and so must not look like one. */
const Word = z
  .string()
  .trim()
  .max(200)
  .regex(/^\w[\w.:/@[\]-]*$/, "must be one word, such as opus or high");

export const Launch = z.object({
  name: Name.optional().describe("Default: the folder's name."),
  cwd: FolderPath.describe("An existing folder. `~` is the home folder."),
  preset: z.string().trim().toLowerCase().pipe(Agent).optional(),
  command: textUpTo(SYSTEM_PROMPT_BYTES)
    .trim()
    .min(1, "is empty")
    .regex(NO_NUL, "holds a NUL character")
    .optional()
    .describe("A shell line, in place of a preset."),
  prompt: Message.optional().describe("Sent once the agent is ready."),
  resume: z
    .string()
    .trim()
    .regex(/^\w[\w-]{7,79}$/, "must be a conversation's id")
    .optional(),
  model: Word.optional(),
  effort: Word.optional(),
  mode: Word.optional().describe("One of the preset's permission modes. Default: the CLI's own setting."),
  systemPrompt: textUpTo(SYSTEM_PROMPT_BYTES).regex(NO_NUL, "holds a NUL character").optional(),
});
export type Launch = z.infer<typeof Launch>;

export const Preset = z.object({
  id: Agent,
  label: z.string(),
  path: z.string().nullable().describe("The program that a launch would run; null if it is not installed."),
  models: z.array(z.string()).describe("Suggestions; any other name is passed on too."),
  efforts: z.array(z.string()),
  modes: z.array(z.object({ id: z.string(), label: z.string(), risky: z.boolean().optional() })),
  lacks: z
    .array(z.enum(["effort", "systemPrompt"]))
    .optional()
    .describe("Options that this CLI cannot be given."),
  modeInForce: z
    .object({ label: z.string(), source: z.string() })
    .optional()
    .describe("What the CLI does in that folder when no mode is given, and where that is set."),
});
export type Preset = z.infer<typeof Preset>;

export const Folders = z.object({
  path: z.string(),
  parent: z.string().nullable(),
  home: z.string(),
  folders: z.array(z.string()).describe("Names of the folders inside, sorted."),
  cut: z.boolean(),
  recent: z.array(z.string()).describe("Folders of recent and running sessions."),
});
export type Folders = z.infer<typeof Folders>;
