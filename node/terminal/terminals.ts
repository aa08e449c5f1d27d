/** The open terminals, and which of them, if any, sets each window's size. */
import { ApiError } from "../../shared/api/error.ts";
import type { Accept } from "../../shared/api/operation.ts";
import type { PaneWatch } from "../sessions/watch.ts";
import { setWindowSize, zoom, type Size } from "../tmux/attach.ts";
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
  zoomed?: { by: Viewer; undo: Promise<() => Promise<unknown>> };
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
    // Fitting a split window to one pane's viewer would squeeze all its panes.
    const spoken = viewers.some(({ watch: { pane } }) => pane.atDesk || pane.pinned || pane.split);
    const fitted = taker || spoken ? undefined : viewers.at(-1);
    for (const viewer of viewers) viewer.lay(viewer === taker ? "taken" : viewer === fitted ? "fit" : "follow");
    const changes = [this.#zoomFor(audience, taker), this.#resizeFor(audience, taker)].filter(
      (change) => change !== undefined,
    );
    // They fail only if the window has gone.
    if (changes.length) void Promise.allSettled(changes).then(this.refresh);
  }

  /** Whoever takes over a split window has it for their pane alone. */
  #zoomFor(audience: Audience, taker: Viewer | undefined): Promise<unknown> | undefined {
    const by = taker?.watch.pane.split ? taker : undefined;
    if (by === audience.zoomed?.by) return undefined;
    const undone = audience.zoomed?.undo.then((undo) => undo());
    audience.zoomed = by && { by, undo: Promise.allSettled([undone]).then(() => zoom(this.tmux, by.watch.pane)) };
    return audience.zoomed?.undo ?? undone;
  }

  /** A window whose size is pinned follows no client, and has to be told. */
  #resizeFor(audience: Audience, taker: Viewer | undefined): Promise<unknown> | undefined {
    const to = taker?.watch.pane.pinned ? taker.wanted : undefined;
    const pane = audience.resized?.pane ?? taker?.watch.pane;
    if (!pane || to === audience.resized?.to) return undefined;
    audience.resized = to && { pane, to };
    return setWindowSize(this.tmux, pane, to ?? pane.window);
  }
}
