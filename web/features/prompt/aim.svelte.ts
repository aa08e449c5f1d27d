/** Tells a tap that was meant for these buttons from one that was on its way to whatever stood there before. */
import type { Attachment } from "svelte/attachments";

/** Longer than a double tap or a reflex; shorter than reading a command. */
const SETTLE_MS = 600;
/** No event in every browser says that an element has moved. */
const LOOK_MS = 100;

/** Its place in the layout, which scrolling leaves alone. */
function placeOf(element: HTMLElement): string {
  let [left, top] = [0, 0];
  for (let at: Element | null = element; at instanceof HTMLElement; at = at.offsetParent) {
    left += at.offsetLeft;
    top += at.offsetTop;
  }
  return `${left} ${top}`;
}

export class Aim {
  steady = $state(false);
  #element?: HTMLElement;
  #place = "";
  #timer?: ReturnType<typeof setTimeout>;

  readonly watch: Attachment<HTMLElement> = (element) => {
    this.#element = element;
    this.#look();
    const looking = setInterval(() => this.#look(), LOOK_MS);
    return () => clearInterval(looking);
  };

  disturb(): void {
    this.steady = false;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.steady = true), SETTLE_MS);
  }

  /** Asked at the moment of a tap. */
  holds(): boolean {
    this.#look();
    return this.steady;
  }

  #look(): void {
    const place = this.#element ? placeOf(this.#element) : "";
    if (place !== this.#place) this.disturb();
    this.#place = place;
  }
}
