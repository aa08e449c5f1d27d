/** The commands that list, start, change and stop sessions. */
import type { Launch } from "../../../shared/model/launch.ts";
import { OWN_NODE } from "../../../shared/model/limits.ts";
import type { Session } from "../../../shared/model/session.ts";
import { ask } from "../ask.ts";
import { Connection } from "../connection.ts";
import { type Context, print, statusWords, table } from "../print.ts";
import { localPath } from "../settings.ts";

const ORDER = { review: 0, working: 1, idle: 2 };

export async function ls(context: Context): Promise<void> {
  const { sessions } = await new Connection(context.settings).hub.listFleet();
  const rows = sessions
    .toSorted((a, b) => ORDER[a.status] - ORDER[b.status] || (a.name < b.name ? -1 : 1))
    .map((one) => [one.name, one.node, one.agent, statusWords(one), one.folder, one.detail ?? ""]);
  const words = table([["NAME", "NODE", "AGENT", "STATUS", "FOLDER", "LAST"], ...rows]);
  print(
    context,
    { sessions },
    rows.length ? words : "No sessions. Start one with `tmuster new NAME`, or run an agent in tmux.",
  );
}

export async function create(
  context: Context,
  name: string,
  { node, cwd, ...options }: Omit<Launch, "cwd" | "preset"> & { node: string; cwd?: string; preset?: string },
): Promise<void> {
  const preset = options.preset ?? (options.command === undefined ? "claude" : undefined);
  // `~` is left for the node, whose home it means. This shell's folder means nothing on another machine.
  const here = node === OWN_NODE && !cwd?.startsWith("~");
  const folder = here ? localPath(cwd ?? ".") : (cwd ?? "~");
  const session = await new Connection(context.settings).node(node).launch({ ...options, name, cwd: folder, preset });
  print(context, session, `Started ${session.name} (${session.agent}) in ${session.folder}.`);
}

async function act(
  context: Context,
  target: string,
  action: (found: Awaited<ReturnType<Connection["find"]>>) => Promise<Session>,
  words: (session: Session) => string,
): Promise<void> {
  const session = await action(await new Connection(context.settings).find(target));
  print(context, session, words(session));
}

export const adopt = (context: Context, target: string): Promise<void> =>
  act(
    context,
    target,
    ({ node, s }) => node.adopt({ name: s }),
    ({ name }) => `Adopted ${name}.`,
  );

export const rename = (context: Context, target: string, name: string): Promise<void> =>
  act(
    context,
    target,
    ({ node, s }) => node.rename({ s, name }),
    (session) => `Renamed to ${session.name}.`,
  );

export const interrupt = (context: Context, target: string): Promise<void> =>
  act(
    context,
    target,
    ({ node, s }) => node.interrupt({ s }),
    (session) => `${session.name} is ${statusWords(session)}.`,
  );

export const resume = (context: Context, target: string): Promise<void> =>
  act(
    context,
    target,
    ({ node, s }) => node.resume({ s }),
    ({ name }) => `Resumed as ${name}.`,
  );

export const fork = (context: Context, target: string, name: string | undefined): Promise<void> =>
  act(
    context,
    target,
    ({ node, s }) => node.fork({ s, name }),
    (session) => `Forked as ${session.name}.`,
  );

export const shell = (context: Context, target: string): Promise<void> =>
  act(
    context,
    target,
    ({ node, s }) => node.toShell({ s }),
    ({ name }) => `${name} is now a shell.`,
  );

export function pick(context: Context, target: string, conversation: string | undefined): Promise<void> {
  if (conversation)
    return act(
      context,
      target,
      ({ node, s }) => node.pick({ s, conversation }),
      ({ name }) => `${name} shows ${conversation}.`,
    );
  const list = ({ candidates, name }: Session): string =>
    candidates
      ? table(candidates.map(({ id, title = "", preview = "" }) => [id, title, preview.replace(/\s+/g, " ")]))
      : `There is nothing to pick for ${name}.`;
  return act(context, target, ({ node, s }) => node.getSession({ s }), list);
}

async function confirm(question: string): Promise<void> {
  if (!process.stdin.isTTY) throw new Error(`${question} Add --yes to do so.`);
  if (!(await ask(question))) throw new Error("Nothing was stopped.");
}

export async function stop(context: Context, target: string, { yes }: { yes?: boolean }): Promise<void> {
  const { session, node, s } = await new Connection(context.settings).find(target);
  if (!session.managed && !yes) await confirm(`${session.name} was not started by tmuster. Close its pane?`);
  await node.stop({ s });
  print(context, { stopped: s }, `Stopped ${session.name}.`);
}

export async function output(context: Context, target: string, { lines }: { lines?: number }): Promise<void> {
  const { node, s } = await new Connection(context.settings).find(target);
  const reply = await node.output({ s, lines });
  print(context, reply, reply.output);
}
