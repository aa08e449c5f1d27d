/** Joins an xterm to a pane's socket: output and its acknowledgements, keystrokes, and changes of grid. */
import type { Terminal } from "@xterm/xterm";
import { urlOf } from "../../../shared/api/client.ts";
import { routes } from "../../../shared/api/routes.ts";
import type { LayoutFrame, ViewerFrame } from "../../../shared/model/frames.ts";
import type { Place } from "../../app/route.svelte.ts";
import { type Link, Socket } from "../../app/socket.ts";

/** An eighth of the node's window: output never waits for an acknowledgement, and typing sends few. */
const ACK_BYTES = 2048;
const ACK_MS = 50;
const INPUT_FRAME_BYTES = 16 * 1024;
/** Ends any sequence that the last socket left unfinished, then resets the modes that it set. */
const RESET = "\x18\x1bc";

export interface Grid {
  cols: number;
  rows: number;
}

interface Viewer {
  /** What would fit the panel at the normal size of type. */
  fits(): Grid;
  layout(frame: LayoutFrame): void;
  link(link: Link): void;
}

export class Stream {
  readonly #socket: Socket;
  /** Counts the sockets. xterm parses later than it is written to, so it can still be on an earlier one's output. */
  #current = 0;
  #parsing = 0;
  #fresh = true;
  #hidden = false;
  #unacknowledged = 0;
  #ackTimer?: ReturnType<typeof setTimeout>;
  #asked?: Grid;

  constructor(
    private readonly term: Terminal,
    { node, id }: Place,
    private readonly viewer: Viewer,
  ) {
    this.#socket = new Socket({
      node,
      path: () => urlOf(routes.nodeSockets.terminal, { s: id, follow: true, ...(this.#asked = viewer.fits()) }, node),
      message: (data) => (typeof data === "string" ? this.#frame(data) : this.#output(new Uint8Array(data))),
      link: (link) => {
        if (link.state === "open") this.#opened();
        viewer.link(link);
      },
    });
    term.onData((text) => this.#input(new TextEncoder().encode(text)));
    term.onBinary((text) => this.#input(Uint8Array.from(text, (char) => char.charCodeAt(0))));
  }

  /** Tells the node what would fit now. xterm itself changes size only when the node answers. */
  resize(): void {
    const grid = this.viewer.fits();
    if (grid.cols === this.#asked?.cols && grid.rows === this.#asked.rows) return;
    if (this.#send({ type: "resize", ...grid })) this.#asked = grid;
  }

  take(on: boolean): void {
    this.#send({ type: "take", on });
  }

  close(): void {
    this.#current++;
    clearTimeout(this.#ackTimer);
    this.#socket.close();
  }

  #opened(): void {
    const socket = ++this.#current;
    this.#fresh = true;
    this.#unacknowledged = 0;
    this.term.write("", () => (this.#parsing = socket));
    this.resize();
  }

  #input(bytes: Uint8Array<ArrayBuffer>): void {
    // xterm's answer to a query from the last socket would reach the new pane as typed text.
    if (this.#parsing !== this.#current || this.#hidden) return;
    for (let at = 0; at < bytes.length; at += INPUT_FRAME_BYTES)
      this.#socket.send(bytes.subarray(at, at + INPUT_FRAME_BYTES));
  }

  #output(bytes: Uint8Array): void {
    const socket = this.#current;
    if (this.#fresh) this.term.write(RESET);
    this.#fresh = false;
    this.term.write(bytes, () => {
      if (socket !== this.#current) return;
      this.#unacknowledged += bytes.length;
      if (this.#unacknowledged >= ACK_BYTES) this.#acknowledge();
      else this.#ackTimer ??= setTimeout(() => this.#acknowledge(), ACK_MS);
    });
  }

  #acknowledge(): void {
    clearTimeout(this.#ackTimer);
    this.#ackTimer = undefined;
    if (this.#unacknowledged > 0) this.#send({ type: "ack", bytes: this.#unacknowledged });
    this.#unacknowledged = 0;
  }

  #frame(json: string): void {
    const frame = JSON.parse(json) as LayoutFrame;
    const socket = this.#current;
    if (frame.type !== "layout") return;
    // Output that came before it was drawn for the old grid.
    this.term.write("", () => {
      if (socket !== this.#current) return;
      this.#hidden = frame.pane === null;
      this.term.resize(frame.cols, frame.rows);
      this.viewer.layout(frame);
    });
  }

  #send(frame: ViewerFrame): boolean {
    return this.#socket.send(JSON.stringify(frame));
  }
}
