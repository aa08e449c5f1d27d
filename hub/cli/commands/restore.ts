/** `tmuster restore` */
import { messageOf } from "../../../shared/api/error.ts";
import { OWN_NODE } from "../../../shared/model/limits.ts";
import type { Lost, Outcome } from "../../../shared/model/restore.ts";
import { ask } from "../ask.ts";
import { Connection } from "../connection.ts";
import { type Context, print, table } from "../print.ts";

type Placed = Lost & { node: string };

interface RestoreOptions {
  node?: string;
  yes?: boolean;
  list?: boolean;
  dismiss?: boolean;
}

const titleOf = ({ node, name }: Placed): string => (node === OWN_NODE ? name : `${node}/${name}`);

function question(lost: Placed): string {
  const started = `${titleOf(lost)} was started in ${lost.folder} with:\n  ${lost.command}\n`;
  return (
    started + (lost.agent === "shell" ? "Run it again?" : `Start ${lost.agent} again, without the rest of that line?`)
  );
}

function outcomeWords(outcome: Outcome & Placed): string {
  const { state, session, name, agent, conversation, command, reason } = outcome;
  const afresh = agent !== "shell" && !conversation ? ", on a new conversation" : "";
  const words = {
    restored: `restored${session?.name === name ? "" : ` as ${session?.name}`}${afresh}.`,
    running: `its conversation is already running, in ${session?.name}.`,
    needs_confirmation: `not restored. Add --yes to confirm its command: ${command}`,
    failed: `not restored. ${reason}`,
  };
  return `${titleOf(outcome)}: ${words[state]}`;
}

function pick(targets: string[], all: Placed[]): Placed[] {
  const named = (lost: Placed, target: string): boolean =>
    [lost.id, lost.name, `${lost.node}/${lost.name}`].some((one) => one.normalize() === target.normalize());
  for (const target of targets) {
    const ids = all.filter((lost) => named(lost, target)).map(({ id }) => id);
    if (ids.length === 0) throw new Error(`There is no lost session ${target}. \`tmuster restore --list\` lists them.`);
    if (ids.length > 1) throw new Error(`Several lost sessions are named ${target}. Use an id: ${ids.join(", ")}.`);
  }
  return targets.length ? all.filter((lost) => targets.some((target) => named(lost, target))) : all;
}

export async function restore(context: Context, targets: string[], options: RestoreOptions): Promise<void> {
  if (options.dismiss && targets.length === 0) throw new Error("Name the sessions to dismiss.");
  const connection = new Connection(context.settings);
  const asked = options.node ? [options.node.trim()] : (await connection.hub.listNodes()).nodes.map(({ name }) => name);
  const skipped: { node: string; reason: string }[] = [];
  const lists = asked.map(async (node) => {
    const { sessions } = await connection
      .node(node)
      .listLost()
      .catch((error: unknown) => {
        if (options.node) throw error;
        skipped.push({ node, reason: messageOf(error) });
        return { sessions: [] };
      });
    return sessions.map((lost) => ({ ...lost, node }));
  });
  const sessions = pick(targets, (await Promise.all(lists)).flat());
  // Each line is printed as it happens. The JSON comes whole, at the end.
  const say = (words: string): void => void (context.json || print(context, undefined, words));
  for (const { reason } of skipped) say(reason);
  if (sessions.length === 0) say(`There is nothing ${skipped.length ? "else " : ""}to restore.`);
  if (options.list) {
    const rows = sessions.map((lost) => [
      titleOf(lost),
      lost.agent,
      lost.folder,
      lost.id,
      lost.command?.replace(/\s+/g, " ") ?? "",
    ]);
    const words = rows.length ? table([["NAME", "AGENT", "FOLDER", "ID", "COMMAND"], ...rows]) : "";
    return print(context, { sessions, skipped }, words);
  }
  if (options.dismiss) {
    for (const { node, id } of sessions) await connection.node(node).dismissLost({ id });
    return print(
      context,
      { dismissed: sessions.map(({ id }) => id) },
      `Dismissed ${sessions.map(titleOf).join(", ")}.`,
    );
  }

  const outcomes: (Outcome & Placed)[] = [];
  for (const lost of sessions) {
    const { node, id } = lost;
    const agreed = lost.command && (options.yes || (process.stdin.isTTY && (await ask(question(lost)))));
    const [outcome] = await connection
      .node(node)
      .restore({ ids: [id], confirmed: agreed ? [id] : [] })
      .then(
        (reply) => reply.outcomes,
        (error: unknown): Outcome[] => [{ ...lost, state: "failed", reason: messageOf(error) }],
      );
    if (!outcome) continue;
    outcomes.push({ ...outcome, node });
    say(outcomeWords({ ...outcome, node }));
  }
  print(context, { outcomes, skipped }, "");
  const left = outcomes.filter(({ session }) => !session);
  if (left.length) throw new Error(`Not restored: ${left.map(titleOf).join(", ")}. Try again, or use --dismiss.`);
  if (skipped.length && targets.length === 0)
    throw new Error(`Not reached: ${skipped.map(({ node }) => node).join(", ")}. Start the node there, and try again.`);
}
