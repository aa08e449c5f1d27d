/** Numbers and text from a seed. */
import { createHash } from "node:crypto";

const WORDS =
  `the a of to in is that for it with as on not this be are from or by an at which when then if but all can each
  file test request session value error config module function return type import export const await build server client
  token cache query index route handler retry timeout buffer stream parse schema login redirect user account order invoice
  payment branch commit merge check update remove create read write open close start finish expected received missing
  failed passed pending before after because already still only never always first last next empty invalid default`.split(
    /\s+/,
  );

export class Random {
  #state: number;

  constructor(seed: string) {
    this.#state = createHash("sha256").update(seed).digest().readInt32LE() | 1;
  }

  /** From 0 up to 1, by xorshift. */
  next(): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  /** Both ends included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.next() * (high - low + 1));
  }

  /** Each order of magnitude is as likely as the next: many small values and a few large ones. */
  size(low: number, high: number): number {
    return Math.round(low * (high / low) ** this.next());
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)] as T;
  }

  shuffle<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.between(0, left.length - 1), 1));
  }

  /** The middles of that many equal parts of a period, shuffled, so that no phase of it is favoured. */
  spread(count: number, period: number): number[] {
    return this.shuffle(Array.from({ length: count }, (_, at) => ((at + 0.5) * period) / count));
  }

  hex(digits: number): string {
    let text = "";
    while (text.length < digits) text += this.between(0x1000000, 0x1ffffff).toString(16).slice(1);
    return text.slice(0, digits);
  }

  word(): string {
    return this.pick(WORDS);
  }

  /** Words on one line, exactly that long, ending in a full stop. */
  prose(length: number): string {
    let text = this.word();
    while (text.length < length) text += ` ${this.word()}`;
    return `${text.slice(0, length - 1)}.`;
  }
}
