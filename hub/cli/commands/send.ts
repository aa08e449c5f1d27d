/** The commands that send messages and manage those not yet delivered. */
import { text as readAll } from "node:stream/consumers";
import { ApiError, messageOf } from "../../../shared/api/error.ts";
import { MESSAGE_BYTES, OWN_NODE } from "../../../shared/model/limits.ts";
import type { Receipt } from "../../../shared/model/session.ts";
import { Connection } from "../connection.ts";
import { type Context, print, statusWords, table } from "../print.ts";

interface SendOptions {
  wait?: boolean;
  timeout?: number;
  key?: string;
  pasted?: boolean;
}

async function readMessage(typed: string): Promise<string> {
  const text = typed === "-" ? await readAll(process.stdin) : typed;
  if (Buffer.byteLength(text) > MESSAGE_BYTES)
    throw new Error(`The message is longer than the limit of ${MESSAGE_BYTES / 1024} KB.`);
  return text;
}

function printReceipt(context: Context, receipt: Receipt): void {
  if (receipt.state === "unconfirmed") process.exitCode = 1;
  print(context, receipt, receipt.reason ? `${receipt.state}: ${receipt.reason}` : receipt.state);
}

export async function send(context: Context, target: string, typed: string, options: SendOptions): Promise<void> {
  const text = await readMessage(typed);
  const connection = new Connection(context.settings);
  const { node, s } = await connection.find(target);
  const receipt = await node.send({ s, text, key: options.key, pasted: options.pasted });
  if (!options.wait || receipt.state === "unconfirmed") return printReceipt(context, receipt);

  const { waitUntilStill } = await import("./watch.ts");
  const session = await waitUntilStill(connection, await node.getSession({ s }), options.timeout, receipt.id).catch(
    async (error: unknown) => {
      const { state, reason = "" } = await node.getSend({ s, id: receipt.id });
      throw new Error(`${messageOf(error)} The message is ${state}. ${reason}`.trim());
    },
  );
  const { state, reason } = await node.getSend({ s, id: receipt.id });
  if (state === "refused" || state === "unconfirmed") throw new Error(`${state}: ${reason}`);
  const { entries } = await node.chat({ s });
  const turn = state === "delivered" ? entries.slice(entries.findLastIndex(({ kind }) => kind === "user") + 1) : [];
  let last = turn.findLast(({ kind }) => kind === "assistant");
  if (last?.cut) last = (await node.entry({ s, id: last.id })).entry;
  if (session.reason === "done") await node.seen({ s, mark: session.mark });
  else if (session.reason && session.reason !== "prompt") process.exitCode = 1;
  const standing = `${session.name} is ${statusWords(session)}${session.detail ? `: ${session.detail}` : ""}`;
  const words = last && (!session.reason || session.reason === "done") ? last.text : standing;
  print(context, { id: receipt.id, state, reason, reply: last?.text ?? null, session }, words);
}

export async function broadcast(
  context: Context,
  typed: string,
  names: string[],
  { key, pasted }: SendOptions,
): Promise<void> {
  const text = await readMessage(typed);
  const connection = new Connection(context.settings);
  // A mistyped name stops it before anything is sent.
  const sessions = await connection.findAll(names);
  const targets = sessions.map(({ node, id }) => ({ node, s: id }));
  const { results } = await connection.hub.broadcast({ targets, text, key, pasted });
  if (results.some(({ state }) => state === "refused" || state === "unconfirmed")) process.exitCode = 1;
  print(
    context,
    { results },
    table(results.map(({ state, reason = "" }, at) => [sessions[at]?.name ?? "", state, reason])),
  );
}

const asking =
  (operation: "retry" | "compact") =>
  async (context: Context, target: string): Promise<void> => {
    const { node, s } = await new Connection(context.settings).find(target);
    printReceipt(context, await node[operation]({ s }));
  };

export const retry = asking("retry");
export const compact = asking("compact");

export async function commands(context: Context, target: string): Promise<void> {
  const { node, s } = await new Connection(context.settings).find(target);
  const reply = await node.commands({ s });
  const rows = reply.commands.map(({ name, description }) => [`/${name}`, description]);
  print(context, reply, rows.length ? table(rows) : "A shell has no slash commands.");
}

export async function queue(
  context: Context,
  target: string,
  { drop, edit, text: typed }: { drop?: string; edit?: string; text?: string },
): Promise<void> {
  if ((edit === undefined) !== (typed === undefined)) throw new Error("--edit and --text go together.");
  const connection = new Connection(context.settings);
  // A session that has ended is no longer listed, but its node knows its id.
  const { node, s } = await connection.find(target).catch((error: unknown) => {
    if (!(error instanceof ApiError && error.code === "no_session")) throw error;
    const [id = "", node = OWN_NODE] = target.split("/").reverse();
    return { node: connection.node(node), s: id };
  });
  if (edit && typed !== undefined) await node.editSend({ s, id: edit, text: await readMessage(typed) });
  const { sends: before } = await node.listSends({ s });
  if (drop) await node.dropSend({ s, id: drop });
  const sends = before.filter(({ id }) => id !== drop);
  const rows = sends.map(({ id, state, text = "", reason = "" }) => [
    id,
    state,
    text.slice(0, 40).replace(/\s+/g, " "),
    reason,
  ]);
  print(context, { sends }, rows.length ? table(rows) : "No message is waiting.");
}
