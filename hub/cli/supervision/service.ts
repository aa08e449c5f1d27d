/** Installs and removes the service, which is the supervisor run by systemd or launchd. */
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { loadSystemSession } from "../../../node/index.ts";
import { messageOf } from "../../../shared/api/error.ts";
import type { Role } from "../../../shared/server/contact.ts";
import { type Environment, findProgram, run } from "../../../shared/server/programs.ts";
import { makeStateFolder, writeSecretFile } from "../../../shared/server/secrets.ts";
import type { Settings } from "../settings.ts";
import { awaitRun, currentRun, exitWords, inUse } from "./claim.ts";
import { GRACE_MS, ownCommand, START_MS, supervise } from "./supervisor.ts";
import { launchd, type ServiceSystem, systemd } from "./units.ts";

/** A service gets next to nothing from its manager. These say where programs, and the CLIs' own files, are. */
const CARRIED =
  /^(TMUSTER_\w+|PATH|SHELL|LANG|LC_ALL|XDG_(CONFIG|DATA|STATE)_HOME|CLAUDE_CONFIG_DIR|CODEX_HOME|GEMINI_CLI_HOME)$/;
const SECRET = /TOKEN|SECRET|PASSWORD|KEY|PROXY/;

const secretsPath = (folder: string, role: Role): string => join(folder, `${role}-service.json`);
const contentOf = (path: string): string | undefined => (existsSync(path) ? readFileSync(path, "utf8") : undefined);

function systemOf(role: Role, env: Environment): ServiceSystem {
  return process.platform === "darwin"
    ? launchd(role, homedir(), process.getuid?.() ?? 0)
    : systemd(role, homedir(), env);
}

async function tell({ program }: ServiceSystem, env: Environment, ...commands: string[][]): Promise<void> {
  const path = findProgram(program, env.PATH);
  if (!path) throw new Error(`There is no ${program} here, so no service can run. Use --detach instead.`);
  for (const args of commands) {
    await run(path, args, env).catch((error: { stderr?: string }) => {
      throw new Error(`\`${program} ${args.join(" ")}\` failed: ${error.stderr?.trim() || messageOf(error)}`);
    });
  }
}

/** A user has one service of each role, and that of another state folder is not ours to touch. */
function refuseOthers(system: ServiceSystem, stateFolder: string): void {
  if (contentOf(system.path)?.includes(system.variable("TMUSTER_STATE_DIR", stateFolder)) === false)
    throw new Error(`${system.path} is for another state folder. Set TMUSTER_STATE_DIR to that one to change it.`);
}

async function halt(system: ServiceSystem, { env, stateFolder }: Settings, role: Role): Promise<void> {
  const runs = (run = currentRun(stateFolder)): boolean => run?.mode === "service" && run.role === role;
  // It also fails for a service that is not loaded.
  await tell(system, env, system.stop).catch((error: unknown) => {
    if (runs()) throw error;
  });
  await awaitRun(stateFolder, 2 * GRACE_MS, (run) => !runs(run));
}

/** Resolves once it listens. If it does not, what was installed before is put back. */
export async function installService(settings: Settings, role: Role, args: string[]): Promise<ServiceSystem> {
  const { env, stateFolder } = settings;
  const system = systemOf(role, env);
  await tell(system, env);
  refuseOthers(system, stateFolder);
  const running = currentRun(stateFolder);
  if (running && (running.mode !== "service" || running.role !== role)) throw inUse(stateFolder);
  const { socket } = await (await loadSystemSession()).findTmux(env, settings.tmuxSocket);
  const carried = Object.entries({ ...env, TMUSTER_STATE_DIR: stateFolder, TMUSTER_TMUX_SOCKET: socket }).filter(
    ([name, value]) => value && CARRIED.test(name),
  );
  const those = (secret: boolean): Record<string, string> =>
    Object.fromEntries(carried.filter(([name]) => SECRET.test(name) === secret));
  const secrets = secretsPath(stateFolder, role);
  const [unitBefore, secretsBefore] = [contentOf(system.path), contentOf(secrets)];

  const put = async (unit: string | undefined, secretsText = "{}"): Promise<void> => {
    if (existsSync(system.path)) await halt(system, settings, role);
    if (!unit) return remove(system, settings, role);
    makeStateFolder(stateFolder);
    mkdirSync(dirname(system.path), { recursive: true });
    writeSecretFile(secrets, secretsText);
    writeSecretFile(system.path, unit);
    await tell(system, env, ...system.start);
  };
  try {
    await put(
      system.text([...ownCommand(), "supervise", role, "--", ...args], those(false)),
      JSON.stringify({ ...(JSON.parse(secretsBefore ?? "{}") as object), ...those(true) }, null, 2),
    );
    await awaitRun(stateFolder, START_MS, (run) => run?.serving ?? run?.lastExit);
    const { serving, lastExit } = currentRun(stateFolder) ?? {};
    if (serving) return system;
    const how = lastExit ? `ended with ${exitWords(lastExit)}` : `did not start. See what ${system.program} says of it`;
    throw new Error(lastExit?.cause ?? `${system.name} ${how}.`);
  } catch (error) {
    await put(unitBefore, secretsBefore).catch(() => undefined);
    throw error;
  }
}

async function remove(system: ServiceSystem, { env, stateFolder }: Settings, role: Role): Promise<void> {
  for (const path of [system.path, secretsPath(stateFolder, role)]) rmSync(path, { force: true });
  await tell(system, env, ...system.forget);
}

/** Resolves with the file that it removed, if there was one. */
export async function uninstallService(settings: Settings, role: Role): Promise<string | undefined> {
  const system = systemOf(role, settings.env);
  if (!existsSync(system.path)) return undefined;
  refuseOthers(system, settings.stateFolder);
  await halt(system, settings, role);
  await remove(system, settings, role);
  return system.path;
}

export function superviseService({ env, stateFolder }: Settings, role: Role, args: string[]): Promise<void> {
  const secrets = JSON.parse(contentOf(secretsPath(stateFolder, role)) ?? "{}") as Environment;
  return supervise({ role, args, env: { ...env, ...secrets } }, "service");
}
