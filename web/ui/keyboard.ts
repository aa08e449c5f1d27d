/** Tells a key meant for an input method from one meant for the page. */

/** Safari ends the composition before the Enter that confirms it, and marks that key only by its code. */
export function composing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}
