/** Reads panes: the list of them, and what one shows. */
import { randomBytes } from "node:crypto";
import { isPlumbing } from "./plumbing.ts";
import type { Tmux } from "./tmux.ts";

export interface Pane {
  /** Such as `%3`. Ids start over with each server, so `server` is part of a pane's identity. */
  id: string;
  server: string;
  pid: number;
  tty: string;
  dead: boolean;
  /** Of a dead pane's program, unless a signal ended it. */
  exitStatus: string;
  /** Empty for a dead pane. */
  cwd: string;
  title: string;
  sessionId: string;
  sessionName: string;
  windowId: string;
  /** Only a name that someone gave it. */
  windowName: string | undefined;
  /** The second of the window's last output. */
  activity: number;
  /** A client other than ours is attached to a session that holds its window. */
  atDesk: boolean;
  /** Its window's size is set by hand, and follows no client. */
  pinned: boolean;
  /** Its window holds other panes too. */
  split: boolean;
  window: { cols: number; rows: number };
  /** Its part of the window; null while another pane is zoomed. */
  area: { left: number; top: number; cols: number; rows: number } | null;
}

export interface PaneView {
  /** The visible rows, with SGR sequences. */
  lines: string[];
  cursor: { x: number; y: number; visible: boolean };
  title: string;
  dead: boolean;
  pid: number;
}

/** Folders and titles can hold tabs and newlines, and tmux escapes control characters differently by version. */
const SEPARATOR = `<${randomBytes(4).toString("hex")}>`;

function table<Name extends string>(
  fields: Record<Name, string>,
): { format: string; parse(lines: string[]): Record<Name, string>[] } {
  const names = Object.keys(fields) as Name[];
  const row = (text: string): Record<Name, string> => {
    const values = text.split(SEPARATOR);
    return Object.fromEntries(names.map((name, index) => [name, values[index] ?? ""])) as Record<Name, string>;
  };
  return {
    format: `${names.map((name) => `#{${fields[name]}}`).join(SEPARATOR)}${SEPARATOR}.`,
    parse: (lines) => `${lines.join("\n")}\n`.split(`${SEPARATOR}.\n`).slice(0, -1).map(row),
  };
}

const LIST = table({
  id: "pane_id",
  serverPid: "pid",
  serverStart: "start_time",
  pid: "pane_pid",
  tty: "pane_tty",
  dead: "pane_dead",
  exitStatus: "pane_dead_status",
  cwd: "pane_current_path",
  title: "pane_title",
  sessionId: "session_id",
  sessionName: "session_name",
  attached: "session_attached",
  windowId: "window_id",
  windowName: "?automatic-rename,,#{window_name}",
  activity: "window_activity",
  windowCols: "window_width",
  windowRows: "window_height",
  sizing: "window-size",
  panes: "window_panes",
  covered: "?pane_active,0,#{window_zoomed_flag}",
  synchronized: "pane_synchronized",
  left: "pane_left",
  top: "pane_top",
  cols: "pane_width",
  rows: "pane_height",
});

const VIEW = table({
  x: "cursor_x",
  y: "cursor_y",
  visible: "cursor_flag",
  title: "pane_title",
  dead: "pane_dead",
  pid: "pane_pid",
});

/** Each of the user's panes once, though linked windows and grouped sessions list one several times. */
export async function listPanes(tmux: Tmux, sessionId?: string): Promise<Pane[]> {
  const scope = sessionId ? ["-s", "-t", sessionId] : ["-a"];
  const rows = LIST.parse(await tmux.run(["list-panes", ...scope, "-F", LIST.format]));
  const age = (row: (typeof rows)[number]): number => Number(row.sessionId.slice(1));
  const panes = new Map<string, Pane>();
  for (const row of rows.filter(({ sessionName }) => !isPlumbing(sessionName)).sort((a, b) => age(a) - age(b))) {
    const window = { cols: Number(row.windowCols), rows: Number(row.windowRows) };
    const own = { left: Number(row.left), top: Number(row.top), cols: Number(row.cols), rows: Number(row.rows) };
    // Keys go to every synchronised pane, so a viewer must see them all.
    const area = row.synchronized === "1" ? { left: 0, top: 0, ...window } : own;
    const pane = panes.get(row.id) ?? {
      id: row.id,
      server: `${row.serverPid}-${row.serverStart}`,
      pid: Number(row.pid),
      tty: row.tty,
      dead: row.dead === "1",
      exitStatus: row.exitStatus,
      cwd: row.cwd,
      title: row.title,
      sessionId: row.sessionId,
      sessionName: row.sessionName,
      windowId: row.windowId,
      windowName: row.windowName || undefined,
      activity: Number(row.activity),
      atDesk: false,
      split: row.panes !== "1",
      pinned: row.sizing === "manual",
      window,
      area: row.covered === "1" ? null : area,
    };
    pane.atDesk ||= row.attached !== "0";
    panes.set(row.id, pane);
  }
  return [...panes.values()];
}

export async function viewPane(tmux: Tmux, paneId: string): Promise<PaneView> {
  const lines = await tmux.run(
    ["capture-pane", "-p", "-e", "-t", paneId],
    ["display-message", "-p", "-t", paneId, VIEW.format],
  );
  const [row] = VIEW.parse(lines.splice(-1));
  return {
    lines,
    cursor: { x: Number(row?.x), y: Number(row?.y), visible: row?.visible === "1" },
    title: row?.title ?? "",
    dead: row?.dead === "1",
    pid: Number(row?.pid),
  };
}

/** The last `count` lines, scrollback included, with wrapped lines joined and the empty rows below them left out. */
export async function readPane(tmux: Tmux, paneId: string, count: number, colour = false): Promise<string> {
  const lines = await tmux.run(["capture-pane", colour ? "-pJe" : "-pJ", "-S", `-${count}`, "-t", paneId]);
  const end = lines.findLastIndex((line) => line.trim() !== "") + 1;
  return lines
    .slice(Math.max(0, end - count), end)
    .map((line) => line.trimEnd())
    .join("\n");
}

/** A server that is being killed ends all its sessions in one step, and then has none to say this with. */
export async function livingServer(tmux: Tmux): Promise<string | undefined> {
  const [server] = await tmux.run(["list-sessions", "-F", "#{pid}-#{start_time}"]).catch(() => []);
  return server;
}
