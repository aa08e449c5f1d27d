/** Reports a finger that drags up or down, for which xterm has no handling of its own. */
import type { Attachment } from "svelte/attachments";

/** `onscroll` gets pixels, negative for back in time. It returns true to keep the event from the browser. */
export function dragging(onscroll: (pixels: number, at: Touch) => boolean): Attachment<HTMLElement> {
  return (element) => {
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true, passive: false };
    let last: Touch | undefined;
    element.addEventListener("touchstart", (event) => (last = event.touches[0]), options);
    element.addEventListener(
      "touchmove",
      (event) => {
        const [from, to] = [last, event.touches[0]];
        last = to;
        if (!from || !to || event.touches.length > 1) return;
        const pixels = from.clientY - to.clientY;
        if (Math.abs(pixels) <= Math.abs(from.clientX - to.clientX)) return;
        if (onscroll(pixels, to) && event.cancelable) event.preventDefault();
      },
      options,
    );
    return () => listening.abort();
  };
}
