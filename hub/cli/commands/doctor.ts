/** `tmuster doctor` */
import { accessSync, constants, existsSync } from "node:fs";
import { join } from "node:path";
import { loadChecks } from "../../../node/index.ts";
import { Connection } from "../connection.ts";
import { type Context, print } from "../print.ts";
import { currentRun } from "../supervision/claim.ts";

export async function doctor(context: Context): Promise<void> {
  const { settings } = context;
  const { check, checkMachine } = await loadChecks();
  const state = async (): Promise<string> => {
    if (!existsSync(settings.stateFolder)) return `${settings.stateFolder} (made on first start)`;
    accessSync(settings.stateFolder, constants.R_OK | constants.W_OK);
    return settings.stateFolder;
  };
  const dashboard = async (): Promise<string> => {
    if (!existsSync(join(settings.webFolder, "index.html"))) throw new Error("It is not built. Run `npm run build`.");
    return "built";
  };
  const hub = async (): Promise<string> => {
    const connection = new Connection(settings);
    return `${connection.url}, sessions: ${(await connection.hub.listFleet()).sessions.length}`;
  };
  const run = currentRun(settings.stateFolder);
  const node = run?.role === "node" ? run.serving : undefined;
  const checks = [
    ...(await checkMachine(settings.env, settings.tmuxSocket)),
    ...(await Promise.all([
      check("State folder", state),
      check("Dashboard", dashboard),
      node ? check("Node", async () => node.url) : check("Hub", hub, "warn"),
    ])),
  ];
  if (checks.some(({ state }) => state === "fail")) process.exitCode = 1;
  print(
    context,
    { checks },
    checks.map(({ state, name, detail }) => `${state.padEnd(6)}${name.padEnd(16)}${detail}`).join("\n"),
  );
}
