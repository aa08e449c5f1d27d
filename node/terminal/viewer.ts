/** One open terminal: a socket on one side and a tmux client on the other. */
import { CLOSE_BAD_FRAME, CLOSE_SESSION_GONE } from "../../shared/api/error.ts";
import type { Channel } from "../../shared/api/operation.ts";
import { type LayoutFrame, ViewerFrame } from "../../shared/model/frames.ts";
import { MESSAGE_BYTES } from "../../shared/model/limits.ts";
import { parseObject } from "../agents/json.ts";
import type { PaneWatch } from "../sessions/watch.ts";
import { attach, type Attachment, type Size } from "../tmux/attach.ts";
import type { Tmux } from "../tmux/tmux.ts";
import { Flow } from "./flow.ts";
import { withoutReplies } from "./replies.ts";

const CLOSE_TRY_AGAIN = 1013;

export interface ViewerOptions extends Size {
  follow: boolean;
}

export class Viewer {
  /** What would fit the viewer's screen. */
  wanted: Size;
  /** It has asked to take the window's size over. */
  taking = false;
  readonly windowId: string;
  #attachment: Attachment | undefined;
  #ended: Promise<unknown> | undefined;
  /** Keys that came before tmux took the PTY over. Until then a Ctrl-C would end its client, and the rest be dropped. */
  #early: Buffer | undefined = Buffer.alloc(0);
  #sizes = false;
  #layout = "";
  readonly #flow: Flow;

  constructor(
    private readonly tmux: Tmux,
    readonly watch: PaneWatch,
    private readonly channel: Channel,
    private readonly options: ViewerOptions,
    /** Called when `wanted` or `taking` has changed. */
    private readonly asked: () => void,
  ) {
    this.wanted = { cols: options.cols, rows: options.rows };
    this.windowId = watch.pane.windowId;
    this.#flow = new Flow({
      send: (data) => channel.send(data),
      pause: () => this.#attachment?.pty.pause(),
      resume: () => this.#attachment?.pty.resume(),
      // On this signal tmux also sends the terminal's modes again, which a plain refresh does not.
      repaint: () => this.#attachment?.pty.kill("SIGWINCH"),
    });
    channel.onMessage((data) => {
      if (typeof data === "string") return this.#frame(data);
      this.#flow.input();
      const keys = withoutReplies(Buffer.from(data));
      if (!this.#early) this.#attachment?.pty.write(keys);
      else if (this.#early.length + keys.length <= MESSAGE_BYTES) this.#early = Buffer.concat([this.#early, keys]);
      else channel.close(CLOSE_TRY_AGAIN, "tmux has not attached.");
    });
  }

  /** Attaches on the first call. A viewer that does not size the window draws it at the window's size, if it can. */
  lay(sizing: LayoutFrame["sizing"]): void {
    const { pane } = this.watch;
    if (pane.windowId !== this.windowId) return this.channel.close(CLOSE_TRY_AGAIN, "The pane has moved.");
    const sizes = sizing !== "follow";
    const size = sizes || !this.options.follow ? this.wanted : pane.window;
    const whole = pane.area?.cols === pane.window.cols && pane.area.rows === pane.window.rows;
    const frame: LayoutFrame = {
      type: "layout",
      ...size,
      sizing,
      pane: whole ? { left: 0, top: 0, ...size } : pane.area,
    };
    const layout = JSON.stringify(frame);
    if (layout === this.#layout) return;
    this.#layout = layout;
    this.#flow.flush();
    if (this.options.follow) this.channel.send(layout);

    const attachment = this.#attachment;
    if (!this.#ended) this.#attach(size, sizes);
    else if (!attachment) return;
    else if (sizes === this.#sizes) attachment.pty.resize(size.cols, size.rows);
    else void this.#changeSides(attachment, sizes);
    this.#sizes = sizes;
  }

  /** Resolves once the tmux client has gone. */
  async close(): Promise<void> {
    this.#flow.close();
    this.#attachment?.pty.resume();
    this.#attachment?.pty.kill();
    this.#attachment = undefined;
    await this.#ended;
  }

  end(): void {
    this.channel.close(CLOSE_SESSION_GONE, "The session has ended.");
  }

  async #changeSides(attachment: Attachment, sizes: boolean): Promise<void> {
    // It fails only if tmux has gone, which ends the PTY too.
    await attachment.setSizing(sizes).catch(() => undefined);
    if (this.#attachment !== attachment) return;
    const { cols, rows } = JSON.parse(this.#layout) as LayoutFrame;
    attachment.pty.resize(cols, rows);
    // A window follows its latest client, and this makes us that even if our size is unchanged.
    attachment.pty.kill("SIGWINCH");
  }

  #attach(size: Size, sizes: boolean): void {
    const attachment = (this.#attachment = attach(this.tmux, this.watch.pane, size, sizes));
    this.#ended = attachment.ended;
    // With no encoding, node-pty gives Buffers whatever its types say.
    attachment.pty.onData((data) => {
      if (this.#early?.length) attachment.pty.write(this.#early);
      this.#early = undefined;
      this.#flow.output(data as unknown as Buffer);
    });
    attachment.pty.onExit(() => {
      this.#attachment = undefined;
      this.channel.close(CLOSE_TRY_AGAIN, "tmux detached the terminal.");
    });
  }

  #frame(text: string): void {
    const frame = ViewerFrame.safeParse(parseObject(text)).data;
    if (!frame) return this.channel.close(CLOSE_BAD_FRAME, "A text frame must be a valid resize, ack or take.");
    if (frame.type === "ack") return this.#flow.acknowledge(frame.bytes);
    if (frame.type === "resize") this.wanted = { cols: frame.cols, rows: frame.rows };
    else this.taking = frame.on;
    this.asked();
  }
}
