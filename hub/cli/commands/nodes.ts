/** `tmuster nodes`: the fleet's machines, from the hub's side. */
import type { NodeInfo } from "../../../shared/model/node.ts";
import { Connection } from "../connection.ts";
import { type Context, print, table } from "../print.ts";

interface MeetingOptions {
  code?: string;
  url?: string;
  tokenEnv?: string;
  proxy?: string;
}

const hubOf = ({ settings }: Context): Connection["hub"] => new Connection(settings).hub;
const gigabytes = (bytes: number): string => `${(bytes / 2 ** 30).toFixed(1)} GB`;

function stateWords({ name, state, problem }: NodeInfo): string {
  return `${name} is ${state}.${problem ? ` ${problem.cause} ${problem.remedy}` : ""}`;
}

/** A token in an argument would show in `ps` and in the shell's history. */
function meetingOf(
  { settings }: Context,
  { tokenEnv, code, url, proxy }: MeetingOptions,
): MeetingOptions & { token?: string } {
  const token = tokenEnv && settings.env[tokenEnv]?.trim();
  if (tokenEnv && !token)
    throw new Error("--token-env names a variable that holds the token, and that one is not set.");
  return { code, url, proxy, token };
}

export async function list(context: Context): Promise<void> {
  const { nodes } = await hubOf(context).listNodes();
  const rows = nodes.map(({ name, state, url = "", latencyMs, machine }) => [
    name,
    state,
    machine?.version ?? "",
    ...(machine && latencyMs !== undefined
      ? [
          `${latencyMs} ms`,
          `${machine.load.toFixed(1)}/${machine.cores}`,
          gigabytes(machine.memory.free),
          gigabytes(machine.disk.free),
        ]
      : ["", "", "", ""]),
    url,
  ]);
  const heads = ["NAME", "STATE", "VERSION", "LATENCY", "LOAD", "FREE MEMORY", "FREE DISK", "ADDRESS"];
  const notes = nodes.flatMap((node) => {
    if (node.problem) return stateWords(node);
    return node.lacks.length ? `${node.name} lacks ${node.lacks.join(", ")}. Update tmuster there.` : [];
  });
  print(context, { nodes }, [table([heads, ...rows]), ...notes].join("\n\n"));
}

export async function add(context: Context, name: string | undefined, options: MeetingOptions): Promise<void> {
  const tokenEnv = options.tokenEnv ?? (options.url && !options.code ? "TMUSTER_NODE_TOKEN" : undefined);
  if (tokenEnv && !options.tokenEnv && !context.settings.env[tokenEnv])
    throw new Error(
      "--url needs the node's token: put it in TMUSTER_NODE_TOKEN, or name its variable with --token-env.",
    );
  const node = await hubOf(context).addNode({ name, ...meetingOf(context, { ...options, tokenEnv }) });
  print(context, node, stateWords(node));
}

export async function edit(context: Context, name: string, options: MeetingOptions): Promise<void> {
  const node = await hubOf(context).editNode({ name, ...meetingOf(context, options) });
  print(context, node, stateWords(node));
}

export async function retry(context: Context, name: string): Promise<void> {
  const node = await hubOf(context).retryNode({ name });
  if (node.state !== "connected") throw new Error(stateWords(node));
  print(context, node, stateWords(node));
}

export async function revoke(context: Context, name: string): Promise<void> {
  const node = await hubOf(context).revokeNode({ name });
  print(context, node, `${name} no longer lets this hub in. It stays listed until you pair it again or forget it.`);
}

export async function forget(context: Context, name: string): Promise<void> {
  await hubOf(context).forgetNode({ name });
  print(
    context,
    { forgotten: name },
    `The hub has forgotten ${name} and its credential. The node and its agents run on; \`tmuster hubs\` there lists whom it lets in.`,
  );
}

export async function diagnose(context: Context, name: string): Promise<void> {
  const reply = await hubOf(context).diagnoseNode({ name });
  print(context, reply, reply.report);
}

export async function peers(context: Context): Promise<void> {
  const tailnet = await hubOf(context).tailnet();
  if (tailnet.state !== "running")
    throw new Error(tailnet.problem ?? "Tailscale is not installed on the hub's machine.");
  const rows = tailnet.peers.map((peer) => [
    peer.name,
    peer.address,
    peer.os,
    peer.online ? "online" : "offline",
    peer.node ?? "",
  ]);
  const listing = rows.length
    ? table([["NAME", "ADDRESS", "OS", "STATE", "NODE"], ...rows])
    : "No other machine is on the tailnet.";
  print(context, tailnet, [listing, tailnet.problem].filter(Boolean).join("\n\n"));
}
