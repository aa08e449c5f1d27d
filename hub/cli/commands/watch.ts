/** The commands that follow status. */
import { routes } from "../../../shared/api/routes.ts";
import type { EventFrame } from "../../../shared/model/frames.ts";
import type { Session } from "../../../shared/model/session.ts";
import { Connection } from "../connection.ts";
import { type Context, print, statusWords } from "../print.ts";
import { frames } from "../socket.ts";

const events = (connection: Connection): AsyncGenerator<EventFrame> =>
  frames(connection, routes.hubSockets.events.path);

const sessionsIn = (frame: EventFrame): Session[] =>
  frame.type === "snapshot" ? frame.sessions : frame.type === "session" ? [frame.session] : [];

export async function watch(context: Context, target: string | undefined): Promise<void> {
  const connection = new Connection(context.settings);
  const only = target === undefined ? undefined : (await connection.find(target)).s;
  const shown = new Map<string, { name: string; line: string }>();
  for await (const frame of events(connection)) {
    const sessions = sessionsIn(frame).filter(({ id }) => (only ?? id) === id);
    const ended = frame.type === "removed" ? shown.get(frame.id) : undefined;
    if (frame.type !== "snapshot" && !ended && sessions.length === 0) continue;
    const lines = ended ? [`${ended.name}  ended`] : [];
    for (const session of sessions) {
      const name = `${session.node}/${session.name}`;
      const line = `${name}  ${statusWords(session)}  ${session.detail ?? ""}`.trimEnd();
      if (line !== shown.get(session.id)?.line) lines.push(line);
      shown.set(session.id, { name, line });
    }
    if (frame.type === "removed") shown.delete(frame.id);
    const time = new Date().toTimeString().slice(0, 8);
    print(
      context,
      frame.type === "snapshot" ? { ...frame, sessions } : frame,
      lines.map((line) => `${time}  ${line}`).join("\n"),
    );
    if (ended && only) return;
  }
}

/** Until the agent needs a person, or has neither work nor a queued message: `sendId` alone, if that is given. */
export async function waitUntilStill(
  connection: Connection,
  { id, name }: Session,
  seconds?: number,
  sendId?: string,
): Promise<Session> {
  const follow = async (): Promise<Session> => {
    for await (const frame of events(connection)) {
      const session = sessionsIn(frame).find((one) => one.id === id);
      if (frame.type === "removed" ? frame.id === id : frame.type === "snapshot" && !session) break;
      if (!session || session.stale || session.status === "working") continue;
      const queued = session.sends.some((send) => send.state === "queued" && (sendId ?? send.id) === send.id);
      if (!queued || session.prompt) return session;
    }
    throw new Error(`${name} has ended.`);
  };
  const timeout = new Promise<never>((_, reject) => {
    if (seconds)
      setTimeout(() => reject(new Error(`${name} was not done after ${seconds} s.`)), seconds * 1000).unref();
  });
  return Promise.race([follow(), timeout]);
}

export async function wait(context: Context, target: string, { timeout }: { timeout?: number }): Promise<void> {
  const connection = new Connection(context.settings);
  const { node, s } = await connection.find(target);
  const session = await waitUntilStill(connection, await node.getSession({ s }), timeout);
  print(context, session, `${session.name} is ${statusWords(session)}.`);
}
