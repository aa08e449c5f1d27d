/** Tells which records only repeat earlier ones, as those after a compaction do. */
import type { Row } from "./transcript.ts";

/** Copies are written in one go. A fork's file has lost the record that ends them, so a pause does too. */
const PAUSE_MS = 250;

export class Copies {
  /** When the last one was written, while they go on. */
  #at: number | undefined;

  /** Takes every row, in order. */
  isCopy({ facts, at }: Row): boolean {
    const mark = facts.find((fact) => fact.type === "copies");
    const copy = !mark && this.#at !== undefined && (at ?? 0) - this.#at <= PAUSE_MS;
    this.#at = copy || mark?.on ? Math.max(at ?? 0, this.#at ?? 0) : undefined;
    return copy;
  }
}
