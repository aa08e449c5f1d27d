/** The commands that are run on a node's machine: `tmuster node` and `tmuster hubs`. */
import type { Command } from "commander";
import { loadServer } from "../../../node/index.ts";
import { type Client, createClient } from "../../../shared/api/client.ts";
import type { doorOperations } from "../../../shared/api/door.ts";
import { routes } from "../../../shared/api/routes.ts";
import { isLoopback } from "../../../shared/server/address.ts";
import { readContact } from "../../../shared/server/contact.ts";
import { transportTo } from "../connection.ts";
import { type Context, print, table } from "../print.ts";
import { currentRun } from "../supervision/claim.ts";
import { type Background, runInBackground, type RunOptions, runUntilStopped } from "./run.ts";

type Door = Client<typeof doorOperations>;

interface NodeOptions extends RunOptions {
  pair?: boolean;
  advertise?: string;
}

const PRIVATE_ONLY =
  "A node belongs on a LAN or a tailnet, never on the public internet: its token gives a shell, and travels in plain HTTP.";
const LOOPBACK_ONLY =
  "Only this machine can use that address. For a hub elsewhere, start the node with --host and its LAN or tailnet address (or 0.0.0.0), give --advertise the address of a tunnel to it, or run tailscale/expose-node.sh.";

/** The node that runs from this state folder, if one does. */
async function runningNode({ settings }: Context): Promise<Door | undefined> {
  const contact = readContact(settings.stateFolder, "node");
  if (!contact) return undefined;
  const transport = transportTo(contact.url, { authorization: `Bearer ${contact.token}` }, (cause) => cause);
  const door = createClient<typeof doorOperations>(routes.door, transport);
  return door.listHubs().then(
    () => door,
    () => undefined,
  );
}

async function invite(
  context: Context,
  door: Door,
  advertise: string | undefined,
): Promise<{ facts: object; words: string }> {
  const { code, url, expiresAt } = await door.pairingCode({ advertise });
  const link = `${(context.settings.url?.href ?? "http://127.0.0.1:8080").replace(/\/$/, "")}/#/pair/${code}`;
  const notice = isLoopback(new URL(url).hostname) ? LOOPBACK_ONLY : undefined;
  const words = [
    `Paste this code on the hub's Nodes page, or give it to \`tmuster nodes add NAME --code\`. It works once, for 10 minutes.`,
    code,
    `Or open this in the browser that is signed in to the hub${context.settings.url ? "" : ", with the hub's address at its start"}:`,
    link,
    `The hub will reach this node at ${url}. ${notice ?? ""}`.trim(),
  ];
  return { facts: { code, link, advertised: url, expiresAt, notice }, words: words.join("\n\n") };
}

/** A node that runs already gives a code, but keeps its address and the way it was started. */
function refuseChanges({ settings }: Context, { host, port, detach }: RunOptions, command: Command): void {
  const { url = "", host: bound } = readContact(settings.stateFolder, "node") ?? {};
  const given = (name: string): boolean => command.getOptionValueSource(name) === "cli";
  const moved = (given("host") && host !== bound) || (given("port") && port > 0 && !url.endsWith(`:${port}`));
  if (moved || (detach && currentRun(settings.stateFolder)?.mode === "foreground"))
    throw new Error(
      `A node already runs at ${url}. To change --host, --port or --detach, first run \`tmuster node stop\`.`,
    );
}

export async function node(context: Context, { pair, ...options }: NodeOptions, command: Command): Promise<void> {
  const { settings } = context;
  let started: { url: string; warning?: string } | undefined;
  let background: Background | undefined;
  if (!pair || options.service || !(await runningNode(context))) {
    background = await runInBackground(
      context,
      "node",
      options,
      options.advertise ? [`--advertise=${options.advertise}`] : [],
    );
    const running =
      background ??
      (await runUntilStopped(context, "node", options, async () =>
        (await loadServer()).serveNode({ advertise: undefined, ...settings, ...options, token: settings.nodeToken }),
      ));
    if (options.supervised) return;
    started = { url: running.url, warning: isLoopback(options.host) ? undefined : PRIVATE_ONLY };
  } else refuseChanges(context, options, command);
  const door = pair && (await runningNode(context));
  const invitation = door ? await invite(context, door, options.advertise) : undefined;
  const words = [
    started && `This node is running at ${started.url}`,
    background?.words,
    started?.warning,
    invitation?.words ?? "To add it to a hub, run `tmuster node --pair` on this machine.",
  ];
  print(context, { ...started, ...background?.facts, ...invitation?.facts }, words.filter(Boolean).join("\n\n"));
}

export async function hubs(context: Context, { revoke }: { revoke?: string }): Promise<void> {
  const door = await runningNode(context);
  if (!door) throw new Error("No node is running here. Start one with `tmuster node`.");
  if (revoke) await door.revokeHub({ id: revoke.trim() });
  const reply = await door.listHubs();
  const rows = reply.hubs.map(({ id, label, createdAt, connected }) => [
    id,
    label,
    new Date(createdAt).toLocaleString(),
    connected ? "connected" : "not connected",
  ]);
  const list = rows.length ? table([["ID", "HUB", "PAIRED", "STATE"], ...rows]) : "No hub is paired with this node.";
  print(context, reply, revoke ? `Revoked ${revoke}.\n${list}` : list);
}
