/** Gemini CLI's own configuration, read only. */
import { join } from "node:path";
import type { Preset } from "../../../shared/model/launch.ts";
import type { Environment } from "../../../shared/server/programs.ts";
import { readText } from "../files.ts";
import { type Json, object, parseObject, string } from "../json.ts";

export const MODES: Preset["modes"] = [
  { id: "default", label: "Ask first" },
  { id: "plan", label: "Plan only" },
  { id: "auto_edit", label: "Accept edits" },
  { id: "yolo", label: "Approve everything", risky: true },
];

export function geminiHome(env: Environment): string {
  return join(env.GEMINI_CLI_HOME || (env.HOME ?? "/"), ".gemini");
}

/** Its settings files may hold comments. */
const withoutComments = (json: string): string => json.replace(/("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g, "$1");

function setting(
  cwd: string,
  env: Environment,
  pick: (general: Json) => unknown,
): { value: unknown; source: string } | undefined {
  return ["/etc/gemini-cli", join(cwd, ".gemini"), geminiHome(env)]
    .map((folder) => join(folder, "settings.json"))
    .map((source) => ({ source, value: pick(object(parseObject(withoutComments(readText(source) ?? ""))?.general)) }))
    .find(({ value }) => value !== undefined);
}

export function modeInForce(cwd: string, env: Environment): NonNullable<Preset["modeInForce"]> {
  const found = setting(cwd, env, (general) => general.defaultApprovalMode);
  const id = string(found?.value) ?? "default";
  return { label: MODES.find((mode) => mode.id === id)?.label ?? id, source: found?.source ?? "Gemini CLI's default" };
}

/** On starting, Gemini deletes its folder's conversations that have no message yet, even one that is open. */
export function cleansUpAtStart(cwd: string, env: Environment): boolean {
  return setting(cwd, env, (general) => object(general.sessionRetention).enabled)?.value !== false;
}
