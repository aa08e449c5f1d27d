/** Keeps the user's clients out of our hidden sessions, which tmux offers like any other, and our viewers in theirs. */
import { isPlumbing } from "./plumbing.ts";
import type { Command } from "./protocol.ts";

type Run = (...commands: Command[]) => Promise<string[]>;

/** Where a client that has come into `names[at]` goes: on, if it is stepping through the sessions, or else back. */
function onward(names: string[], at: number, from: number): number | undefined {
  const step = from === (at + 1) % names.length ? -1 : 1;
  const stepping = from === (at - step + names.length) % names.length;
  const order = names.map((_, count) => (at + step * count + names.length) % names.length);
  return [...(stepping || from < 0 ? [] : [from]), ...order].find((index) => !isPlumbing(names[index] ?? ""));
}

export async function returnStrays(run: Run, viewerPids: ReadonlySet<number>): Promise<void> {
  // Listed in the order in which `switch-client -n` steps.
  const sessions = (await run(["list-sessions", "-F", "#{session_id} #{session_name}"])).map((line) =>
    line.split(/ (.*)/s),
  );
  const [ids, names] = [sessions.map(([id = ""]) => id), sessions.map(([, name = ""]) => name)];
  const format = "#{client_name} #{client_pid} #{client_flags} #{session_id} #{client_last_session}";
  for (const line of await run(["list-clients", "-F", format])) {
    const [client = "", pid, flags = "", id = "", ...last] = line.split(" ");
    const [at, from] = [ids.indexOf(id), names.indexOf(last.join(" "))];
    const hidden = isPlumbing(names[at] ?? "");
    // A viewer that is switched away would type into another pane. It connects again by itself.
    if (viewerPids.has(Number(pid)) && last.join("")) await run(["detach-client", "-t", client]);
    else if (hidden && !/active-pane|no-output/.test(flags)) {
      const to = onward(names, at, from);
      // By way of the session that it came from, which so stays its last one.
      const way = [from, to].flatMap((index = -1) =>
        ids[index] && !isPlumbing(names[index] ?? "") ? [ids[index]] : [],
      );
      const moves = way.map((target): Command => ["switch-client", "-E", "-c", client, "-t", target]);
      await run(...(moves.length ? moves : [["detach-client", "-t", client]]));
    }
  }
}
