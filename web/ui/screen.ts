/** What kind of screen the dashboard is on. */
import { MediaQuery } from "svelte/reactivity";

/** Room for the list or a session, not both. */
export const phone = new MediaQuery("max-width: 719px");
/** Room for the chat or the terminal, not both. */
export const narrow = new MediaQuery("max-width: 1099px");
export const touch = new MediaQuery("pointer: coarse");

/** iOS lays its keyboard over the page without resizing it, so the frame follows the visual viewport. */
export function followViewport(): void {
  const view = window.visualViewport;
  if (!view) return;
  const { style } = document.documentElement;
  const apply = (): void => {
    // A pinch shrinks the visual viewport too, and must not reflow the page.
    if (view.scale > 1.01) return;
    style.setProperty("--view-height", `${view.height}px`);
    style.setProperty("--view-top", `${view.offsetTop}px`);
  };
  view.addEventListener("resize", apply);
  view.addEventListener("scroll", apply);
}
