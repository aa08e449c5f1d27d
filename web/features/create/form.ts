/** What the form for a new session holds, and the launch that it stands for. */
import type { Launch, Preset } from "../../../shared/model/launch.ts";
import type { Agent } from "../../../shared/model/session.ts";

export type Program = Agent | "command";
export type Options = Record<"model" | "effort" | "mode" | "systemPrompt", string>;

export interface Form {
  node: string;
  cwd: string;
  program: Program;
  command: string;
  name: string;
  prompt: string;
  options: Options;
}

export function blankOptions(): Options {
  return { model: "", effort: "", mode: "", systemPrompt: "" };
}

/** An empty field is left out, so that the CLI's own setting holds. So is one that the form does not show. */
export function launchOf({ cwd, program, command, name, prompt, options }: Form, lacks: Preset["lacks"] = []): Launch {
  const filled = (fields: Record<string, string>): Partial<Launch> =>
    Object.fromEntries(
      Object.entries(fields).filter(
        ([field, value]) => value.trim() !== "" && !lacks.some((lacking) => lacking === field),
      ),
    );
  if (program === "command") return { cwd, command, ...filled({ name }) };
  return { cwd, preset: program, ...filled(program === "shell" ? { name } : { name, prompt, ...options }) };
}
