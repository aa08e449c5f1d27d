/** Paces a terminal's output by what its viewer has consumed, so that no backlog builds up anywhere. */

/** Unacknowledged output. This much is all that can stand between a Ctrl-C and the prompt. */
const WINDOW_BYTES = 16 * 1024;
/** Under a frame, and enough to make one message of a burst. */
const COALESCE_MS = 8;
/** A viewer that is behind for longer than this loses output, and gets a repaint when it is back. */
const PAUSE_MS = 250;
/**
 * tmux drops a slow client's backlog only after a write to it, so behind a PTY that is not read it grows by 100 MB a
 * second. A single read after this long keeps it dropping, and spares us reading the flood.
 */
const SIP_MS = 4;
/** Ends whatever escape sequence the discarded output left half done. */
const CANCEL = Uint8Array.of(0x18);

export interface FlowEnds {
  send(data: Uint8Array): void;
  pause(): void;
  resume(): void;
  /** Has the whole screen drawn again. */
  repaint(): void;
}

export class Flow {
  #state: "flowing" | "paused" | "discarding" = "flowing";
  #held: Uint8Array[] = [];
  /** Held bytes included. */
  #unacknowledged = 0;
  #echoDue = false;
  #coalescing: NodeJS.Timeout | undefined;
  #pausing: NodeJS.Timeout | undefined;
  #sipping: NodeJS.Timeout | undefined;
  #sips = 0;

  constructor(private readonly ends: FlowEnds) {}

  output(data: Uint8Array): void {
    if (this.#state === "discarding") return this.#sip(SIP_MS);
    this.#held.push(data);
    this.#unacknowledged += data.length;
    const full = this.#unacknowledged >= WINDOW_BYTES;
    if (full || this.#echoDue || !this.#coalescing) this.flush();
    // These reads are sent past the window, so they come ever more slowly.
    if (this.#state === "paused") return this.#sip(SIP_MS * 2 ** ++this.#sips);
    if (!full) return;
    this.#state = "paused";
    this.#sips = 0;
    this.#sip(SIP_MS);
    this.#pausing = setTimeout(() => {
      this.#state = "discarding";
      this.#sip(SIP_MS);
    }, PAUSE_MS);
  }

  /** The next output is probably this input's echo, and does not wait. */
  input(): void {
    this.#echoDue = true;
  }

  acknowledge(bytes: number): void {
    this.#unacknowledged = Math.max(0, this.#unacknowledged - bytes);
    if (this.#state === "flowing" || this.#unacknowledged > WINDOW_BYTES / 2) return;
    clearTimeout(this.#pausing);
    clearTimeout(this.#sipping);
    const lost = this.#state === "discarding";
    this.#state = "flowing";
    this.ends.resume();
    if (!lost) return;
    this.output(CANCEL);
    this.ends.repaint();
  }

  flush(): void {
    clearTimeout(this.#coalescing);
    this.#coalescing = undefined;
    if (this.#held.length === 0) return;
    this.#echoDue = false;
    this.#coalescing = setTimeout(() => this.flush(), COALESCE_MS);
    this.ends.send(Buffer.concat(this.#held.splice(0)));
  }

  close(): void {
    clearTimeout(this.#coalescing);
    clearTimeout(this.#pausing);
    clearTimeout(this.#sipping);
    this.#state = "discarding";
  }

  /** Stops reading for that long. */
  #sip(after: number): void {
    this.ends.pause();
    clearTimeout(this.#sipping);
    this.#sipping = setTimeout(() => this.ends.resume(), after);
  }
}
