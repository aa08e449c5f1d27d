/** `tmuster attach` */
import { urlOf } from "../../../shared/api/client.ts";
import { routes } from "../../../shared/api/routes.ts";
import type { ViewerFrame } from "../../../shared/model/frames.ts";
import { Connection } from "../connection.ts";
import { type Context, print } from "../print.ts";
import { openSocket } from "../socket.ts";

/** Ctrl-], also as terminals send it once tmux has asked for extended keys. */
const DETACH = /\x1d|\x1b\[27;5;93~|\x1b\[93;5u/;
/** What tmux would send on leaving: no mouse, paste, focus or extended keys; a visible cursor; the main screen. */
const RESTORE = "\x1b[?1000;1002;1003;1004;1006;2004;1l\x1b[>4m\x1b>\x1b[r\x1b[0m\x1b[?25h\x1b[?1049l";

export async function attach(context: Context, target: string, { take }: { take?: boolean }): Promise<void> {
  const { stdin, stdout } = process;
  if (!stdin.isTTY || !stdout.isTTY)
    throw new Error("attach needs a terminal. To read a pane from a script, use `tmuster output`.");
  const connection = new Connection(context.settings);
  const { session, s } = await connection.find(target);
  const size = (): { cols: number; rows: number } => ({ cols: stdout.columns, rows: stdout.rows });
  const { socket, ended } = openSocket(connection, urlOf(routes.nodeSockets.terminal, { s, ...size() }, session.node));
  const tell = (frame: ViewerFrame): void => socket.send(JSON.stringify(frame));
  socket.on("message", (data: Buffer) => stdout.write(data, () => tell({ type: "ack", bytes: data.length })));
  socket.on("open", () => {
    if (take) tell({ type: "take", on: true });
    stdout.on("resize", () => tell({ type: "resize", ...size() }));
    stdin
      .setRawMode(true)
      .on("data", (keys: Buffer) => (DETACH.test(keys.toString()) ? socket.close(1000) : socket.send(keys)));
  });
  try {
    await ended;
  } finally {
    if (stdin.isRaw) stdout.write(RESTORE);
    stdin.setRawMode(false).pause();
  }
  print(context, { left: s }, `Left ${session.name}.`);
}
