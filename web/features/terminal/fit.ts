/** Works out what fits the panel: a grid at the normal size of type, or a size of type for someone else's grid. */
import type { Terminal } from "@xterm/xterm";
import { MAX_TERMINAL_CELLS } from "../../../shared/model/limits.ts";
import type { Grid } from "./stream.ts";
import { cellOf, FONT_SIZE } from "./xterm.ts";

/** Below this, scrolling reads better than shrinking. */
const SMALLEST_FONT = 9;
const FONT_STEP = 0.5;

export interface Room {
  width: number;
  height: number;
}

/** Cells are rounded to device pixels, so their size is measured and never scaled. */
function cellAt(term: Terminal, size: number): Room {
  term.options.fontSize = size;
  return cellOf(term);
}

export function gridFor(term: Terminal, room: Room): Grid {
  const shown = term.options.fontSize;
  const cell = cellAt(term, FONT_SIZE);
  term.options.fontSize = shown;
  // The screen's size is rounded as a whole, which makes one cell's differ by a hair from grid to grid.
  const count = (space: number, each: number): number =>
    Math.min(MAX_TERMINAL_CELLS, Math.max(2, Math.floor((space - 1) / each) || 2));
  return { cols: count(room.width, cell.width), rows: count(room.height, cell.height) };
}

export function shrinkToFit(term: Terminal, pane: Grid, room: Room): void {
  const excess = ({ width, height }: Room): number =>
    Math.max((width * pane.cols) / room.width, (height * pane.rows) / room.height);
  // Starts just above the estimate, as each size that is tried costs a new set of glyphs.
  const estimate = (term.options.fontSize ?? FONT_SIZE) / excess(cellOf(term));
  let size = Math.max(SMALLEST_FONT, Math.min(FONT_SIZE, Math.ceil(estimate) + 1));
  while (excess(cellAt(term, size)) > 1 && size > SMALLEST_FONT) size -= FONT_STEP;
}
