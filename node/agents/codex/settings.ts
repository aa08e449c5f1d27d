/** Codex's own configuration, read only. */
import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import type { Preset } from "../../../shared/model/launch.ts";
import type { Environment } from "../../../shared/server/programs.ts";
import { modifiedAt, readText } from "../files.ts";
import { type Json, object, string } from "../json.ts";

export const MODES: Preset["modes"] = [
  { id: "read-only", label: "Read only" },
  { id: "workspace-write", label: "Write in the workspace" },
  { id: "danger-full-access", label: "Full access, no sandbox", risky: true },
];

export function codexHome(env: Environment): string {
  return env.CODEX_HOME || join(env.HOME ?? "/", ".codex");
}

function readConfig(source: string): { source: string; config: Json } {
  try {
    return { source, config: parse(readText(source) ?? "") };
  } catch {
    // Codex itself says what is wrong with the file, in the pane.
    return { source, config: {} };
  }
}

/** `cwd` and its parents up to the repository's root; outside a repository, `cwd` alone. */
function projectFolders(cwd: string): string[] {
  const folders = [];
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    folders.push(folder);
    if (modifiedAt(join(folder, ".git"))) return folders;
  }
  return [cwd];
}

export function modeInForce(cwd: string, env: Environment): NonNullable<Preset["modeInForce"]> {
  const user = readConfig(join(codexHome(env), "config.toml"));
  const folders = projectFolders(cwd);
  const trust = folders.map((folder) => object(object(user.config.projects)[folder]).trust_level).find(Boolean);
  const strongestFirst = [
    ...(trust === "trusted" ? folders.map((folder) => readConfig(join(folder, ".codex", "config.toml"))) : []),
    { ...user, config: object(object(user.config.profiles)[string(user.config.profile) ?? ""]) },
    user,
    readConfig("/etc/codex/config.toml"),
  ];
  const sandbox = strongestFirst.find(({ config }) => config.sandbox_mode ?? config.default_permissions);
  const approval = strongestFirst.find(({ config }) => config.approval_policy);
  const id = string(sandbox?.config.sandbox_mode ?? sandbox?.config.default_permissions) ?? "workspace-write";
  const label = MODES.find((mode) => mode.id === id)?.label ?? id;
  return {
    label: `${label}${sandbox || trust ? "" : ", once you trust the folder"}${approval?.config.approval_policy === "never" ? "; never asks" : ""}`,
    source: (sandbox ?? approval)?.source ?? "Codex's default",
  };
}
