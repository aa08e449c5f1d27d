/** A tmux client on a PTY of ours, showing one pane's window. */
import { type IPty, spawn } from "node-pty";
import type { Pane } from "./panes.ts";
import { asArguments, openPlumbing, plumbingName } from "./plumbing.ts";
import type { Tmux } from "./tmux.ts";

export interface Size {
  cols: number;
  rows: number;
}

/** Every key goes to the pane: with tmux's own bindings a viewer could open, switch or close the user's windows. */
const NO_BINDINGS = { prefix: "None", prefix2: "None", "key-table": "tmuster-view", mouse: "off", "set-titles": "off" };

export interface Attachment {
  pty: IPty;
  /** Resolves when the client has ended, and its session is gone. */
  ended: Promise<unknown>;
  /** Whether this client's size counts for the window's. */
  setSizing(counts: boolean): Promise<void>;
}

/**
 * The window is linked into a session of the viewer's own, so the desk keeps its current window.
 * `active-pane` does the same for the current pane.
 */
export function attach(tmux: Tmux, pane: Pane, size: Size, sizing: boolean): Attachment {
  const name = plumbingName("view", tmux.owner);
  const commands = [
    ...openPlumbing(name, ["-f", sizing ? "active-pane" : "active-pane,ignore-size"], NO_BINDINGS),
    ["link-window", "-k", "-s", pane.windowId, "-t", `=${name}:^`],
    // `tmux new-window`, run in the pane, can pick this session, and the new window must not end with the viewer.
    [
      "set-hook",
      "-t",
      `=${name}:`,
      "window-linked",
      `if -F '#{!=:#{window_id},${pane.windowId}}' {move-window -d -t '${pane.sessionId}:'}`,
    ],
    ["select-pane", "-Z", "-t", `=${name}:.${pane.id}`],
  ];
  const args = [...tmux.clientArguments, "-N", "-T", "256,RGB,hyperlinks", ...asArguments(commands)];
  const pty = spawn(tmux.program.path, args, {
    ...size,
    name: "xterm-256color",
    cwd: "/",
    env: tmux.env,
    encoding: null,
  });
  tmux.viewerPids.add(pty.pid);
  pty.onExit(() => tmux.viewerPids.delete(pty.pid));
  return {
    pty,
    // This fails if the session went first, with its window or its server.
    ended: new Promise((resolve) => pty.onExit(resolve))
      .then(() => tmux.run(["kill-session", "-t", `=${name}`]))
      .catch(() => undefined),
    async setSizing(counts) {
      const [client] = await tmux.run(["list-clients", "-t", `=${name}`, "-F", "#{client_name}"]);
      if (client) await tmux.run(["refresh-client", "-t", client, "-f", counts ? "!ignore-size" : "ignore-size"]);
    },
  };
}

/** `resize-window` also pins the size, which is undone at once: the window's own setting is put back as it was. */
export async function setWindowSize(tmux: Tmux, { windowId }: Pane, { cols, rows }: Size): Promise<void> {
  const [own] = await tmux.run(["show-options", "-wqv", "-t", windowId, "window-size"]);
  await tmux.run(
    ["resize-window", "-t", windowId, "-x", `${cols}`, "-y", `${rows}`],
    own
      ? ["set-option", "-w", "-t", windowId, "window-size", own]
      : ["set-option", "-wu", "-t", windowId, "window-size"],
  );
}

/** Lets a pane fill its window. Resolves with what puts the window's current pane and zoom back. */
export async function zoom(tmux: Tmux, { id, windowId }: Pane): Promise<() => Promise<unknown>> {
  const show = (paneId: string, zoomed: string): Promise<unknown> =>
    tmux.run(
      ["select-pane", "-t", paneId],
      ["if-shell", "-F", "-t", paneId, `#{!=:#{window_zoomed_flag},${zoomed}}`, `resize-pane -Z -t ${paneId}`],
    );
  const [before = ""] = await tmux.run(["display-message", "-p", "-t", windowId, "#{pane_id} #{window_zoomed_flag}"]);
  const [current = id, zoomed = "0"] = before.split(" ");
  await show(id, "1");
  return () => show(current, zoomed);
}
