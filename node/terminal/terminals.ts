/** The open terminals, and which of them, if any, sets each window's size. */
import { ApiError } from "../../shared/api/error.ts";
import type { Accept } from "../../shared/api/operation.ts";
import type { PaneWatch } from "../sessions/watch.ts";
import { setWindowSize, setZoom, type Size } from "../tmux/attach.ts";
import type { Pane } from "../tmux/panes.ts";
import type { Tmux } from "../tmux/tmux.ts";
import { Viewer, type ViewerOptions } from "./viewer.ts";

/** Each takes a PTY, of which macOS has 511 in all. */
const MAX_VIEWERS = 200;

interface Audience {
  /** The one that came or asked last is last. */
  viewers: Viewer[];
  /** The window's size before the first viewer came. */
  original: Size;
  /** What a take-over has changed beyond the clients' sizes, to be put back when it ends. */
  unzoomed?: Pane;
  resized?: { pane: Pane; to: Size };
}

export class Terminals {
  readonly #windows = new Map<string, Audience>();

  constructor(
    private readonly tmux: Tmux,
    /** Reads the panes' sizes again. */
    private readonly refresh: () => void,
  ) {}

  open(watch: PaneWatch, options: ViewerOptions): Accept {
    if ([...this.#windows.values()].flatMap(({ viewers }) => viewers).length >= MAX_VIEWERS) {
      throw new ApiError(429, "too_many_terminals", `${MAX_VIEWERS} terminals are open on this node. Close some.`);
    }
    return (channel) => {
      const key = `${watch.pane.server} ${watch.pane.windowId}`;
      const audience = this.#windows.get(key) ?? { viewers: [], original: watch.pane.window };
      this.#windows.set(key, audience);
      const arrange = (): void => this.#arrange(audience);
      const viewer: Viewer = new Viewer(this.tmux, watch, channel, options, () => {
        audience.viewers = [...audience.viewers.filter((other) => other !== viewer), viewer];
        arrange();
        this.refresh();
      });
      const end = (): void => viewer.end();
      audience.viewers.push(viewer);
      watch.on("moved", arrange).on("closed", end);
      channel.onClose(() => {
        watch.off("moved", arrange).off("closed", end);
        // Putting the size back fails only if the window has gone.
        this.#leave(key, audience, viewer).catch(() => undefined);
      });
      if (watch.closed) end();
      else arrange();
    };
  }

  async #leave(key: string, audience: Audience, viewer: Viewer): Promise<void> {
    audience.viewers = audience.viewers.filter((other) => other !== viewer);
    this.#arrange(audience);
    await viewer.close();
    if (audience.viewers.length > 0 || this.#windows.get(key) !== audience) return;
    this.#windows.delete(key);
    // A window that is not ours goes back to how we found it. tmux does that itself for one that is at a desk.
    const { pane, closed, record } = viewer.watch;
    if (!closed && !pane.atDesk && !pane.pinned && record.origin !== "created")
      await setWindowSize(this.tmux, pane, audience.original);
  }

  #arrange(audience: Audience): void {
    const { viewers } = audience;
    const taker = viewers.findLast(({ taking }) => taking);
    const spoken = viewers.some(({ watch }) => watch.pane.atDesk || watch.pane.pinned);
    const fitted = taker || spoken ? undefined : viewers.at(-1);
    for (const viewer of viewers) viewer.lay(viewer === taker ? "taken" : viewer === fitted ? "fit" : "follow");
    const changes = taker ? this.#take(audience, taker) : this.#giveBack(audience);
    // They fail only if the window has gone.
    if (changes.length) void Promise.allSettled(changes).then(this.refresh);
  }

  /** A pane that is zoomed over, or a window whose size is pinned, gives way only to an explicit take-over. */
  #take(audience: Audience, { watch: { pane }, wanted }: Viewer): Promise<void>[] {
    const changes = [];
    if (!pane.area && !audience.unzoomed) changes.push(setZoom(this.tmux, (audience.unzoomed = pane), false));
    if (pane.pinned && audience.resized?.to !== wanted) {
      audience.resized = { pane: audience.resized?.pane ?? pane, to: wanted };
      changes.push(setWindowSize(this.tmux, pane, wanted));
    }
    return changes;
  }

  #giveBack(audience: Audience): Promise<void>[] {
    const { unzoomed, resized } = audience;
    audience.unzoomed = audience.resized = undefined;
    return [
      ...(resized ? [setWindowSize(this.tmux, resized.pane, resized.pane.window)] : []),
      ...(unzoomed ? [setZoom(this.tmux, unzoomed, true)] : []),
    ];
  }
}
