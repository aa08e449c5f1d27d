/** Clients for the hub's sockets. */
import { once } from "node:events";
import headless from "@xterm/headless";
import { WebSocket } from "ws";
import type { LayoutFrame } from "../../shared/model/frames.ts";
import { until, type World } from "./world.ts";

export function socketTo(
  world: { url: string; token?: string; route?(path: string): string },
  path: string,
  headers: object = { authorization: `Bearer ${world.token}` },
) {
  const socket = new WebSocket(world.url.replace("http", "ws") + (world.route?.(path) ?? path), {
    headers: { ...headers },
  });
  const closed = new Promise<number>((resolve) => socket.on("close", resolve));
  /** 101, or the status that refused it. */
  const status = new Promise<number>((resolve) => {
    socket.on("open", () => resolve(101)).on("error", () => resolve(0));
    socket.on("unexpected-response", (_, reply) => {
      resolve(reply.statusCode ?? 0);
      socket.terminate();
    });
  });
  return { socket, closed, status };
}

/** Collects a socket's JSON frames. */
export async function listen<Frame>(world: World, path: string) {
  const { socket, closed } = socketTo(world, path);
  const frames: Frame[] = [];
  socket.on("message", (data) => frames.push(JSON.parse(String(data))));
  await until(() => frames.length);
  return { frames, closed, close: () => socket.close() };
}

/** A viewer as the dashboard is one: a real terminal emulator that answers queries and acknowledges output. */
export async function view(world: World, s: string, cols: number, rows: number, follow = true, node = world.nodeName) {
  const { socket, closed } = socketTo(
    world,
    `/ws/nodes/${node}/sessions/${s}/terminal?cols=${cols}&rows=${rows}&follow=${follow}`,
  );
  const terminal = new headless.Terminal({ cols, rows, allowProposedApi: true });
  const tell = (frame: object) => socket.send(JSON.stringify(frame));
  let owed = 0;
  const viewer = {
    socket,
    closed,
    terminal,
    tell,
    layout: undefined as LayoutFrame | undefined,
    received: 0,
    stalled: false,
    type: (keys: string) => socket.send(Buffer.from(keys)),
    text: () =>
      Array.from({ length: terminal.rows }, (_, y) =>
        terminal.buffer.active.getLine(y)?.translateToString(true).trimEnd(),
      )
        .join("\n")
        .trimEnd(),
    shows: (wanted: string) =>
      until(
        () => viewer.text().includes(wanted),
        () => `${wanted} in:\n${viewer.text()}`,
      ),
    acknowledge() {
      if (!viewer.stalled && owed) tell({ type: "ack", bytes: owed });
      if (!viewer.stalled) owed = 0;
    },
    async close() {
      socket.close();
      await closed;
    },
  };
  terminal.onData(viewer.type);
  socket.on("message", (data: Buffer, binary) => {
    if (!binary) {
      const layout = (viewer.layout = JSON.parse(String(data)) as LayoutFrame);
      return terminal.write("", () => terminal.resize(layout.cols, layout.rows));
    }
    viewer.received += data.length;
    terminal.write(data, () => {
      owed += data.length;
      viewer.acknowledge();
    });
  });
  await once(socket, "open");
  return viewer;
}
