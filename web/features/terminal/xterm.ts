/** Makes an xterm with the look, links and keys that the live view and the history share. */
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { WebglAddon } from "@xterm/addon-webgl";
import { type ITerminalInitOnlyOptions, type ITerminalOptions, Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { copy } from "../../ui/clipboard.ts";
import { touch } from "../../ui/screen.ts";

export const FONT_SIZE = 13;
const FONT = '"JetBrains Mono Variable", ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace';
const MAC = navigator.userAgent.includes("Mac");

const THEME = {
  background: "#111113",
  foreground: "#dededf",
  cursor: "#dededf",
  cursorAccent: "#111113",
  selectionBackground: "#44506a",
  black: "#2a2a2e",
  red: "#f07870",
  green: "#6cc790",
  yellow: "#e6bd68",
  blue: "#74a7f5",
  magenta: "#c79af0",
  cyan: "#66c6cf",
  white: "#cfcfd2",
  brightBlack: "#82828b",
  brightRed: "#ff958d",
  brightGreen: "#8adfab",
  brightYellow: "#f5d388",
  brightBlue: "#97bfff",
  brightMagenta: "#dbb6ff",
  brightCyan: "#8adde5",
  brightWhite: "#ffffff",
};

/** xterm measures its cells once, so the font must be there first. Without it the fallback will do. */
export async function fontReady(): Promise<void> {
  await document.fonts.load(`${FONT_SIZE}px ${FONT}`).catch(() => {});
}

function openLink(_: MouseEvent, url: string): void {
  if (/^https?:\/\//i.test(url)) window.open(url, "_blank", "noopener,noreferrer");
}

/** True for a key that the page handles, and that must not reach the pane. */
function pageKey(term: Terminal, event: KeyboardEvent): boolean {
  if (event.key === "Escape" && event.shiftKey) {
    event.preventDefault();
    term.blur();
    return true;
  }
  if (MAC || !event.ctrlKey || event.altKey) return false;
  const key = event.key.toLowerCase();
  if (key === "c" && (event.shiftKey || term.hasSelection())) {
    event.preventDefault();
    if (term.hasSelection()) copy(term.getSelection());
    // The next Ctrl-C interrupts again.
    term.clearSelection();
    return true;
  }
  // Left to the browser, which pastes.
  return key === "v";
}

/** `ownKey` returns true for a key that it has dealt with. */
export function openXterm(
  host: HTMLElement,
  options: ITerminalOptions & ITerminalInitOnlyOptions,
  ownKey: (event: KeyboardEvent) => boolean,
): Terminal {
  const term = new Terminal({
    allowProposedApi: true,
    fontFamily: FONT,
    fontSize: FONT_SIZE,
    theme: THEME,
    macOptionClickForcesSelection: true,
    rescaleOverlappingGlyphs: true,
    linkHandler: {
      activate: openLink,
      // A program chooses such a link's label, so the address shows on hover.
      hover: (_, url) => (host.title = url),
      leave: () => (host.title = ""),
    },
    ...options,
  });
  term.loadAddon(new Unicode11Addon());
  term.unicode.activeVersion = "11";
  term.loadAddon(new WebLinksAddon(openLink));
  term.attachCustomKeyEventHandler((event) => {
    if (event.type !== "keydown") return true;
    if (pageKey(term, event)) return false;
    if (!ownKey(event)) return true;
    event.preventDefault();
    return false;
  });
  term.open(host);
  // Android's keyboards type twice into xterm. A hardware keyboard still reaches it.
  if (touch.current && term.textarea) term.textarea.inputMode = "none";
  try {
    const webgl = new WebglAddon();
    webgl.onContextLoss(() => webgl.dispose());
    term.loadAddon(webgl);
  } catch {
    // No WebGL here: xterm keeps its DOM renderer.
  }
  return term;
}

export function cellOf(term: Terminal): { width: number; height: number } {
  const style = term.element?.querySelector<HTMLElement>(".xterm-screen")?.style;
  return { width: parseFloat(style?.width ?? "") / term.cols, height: parseFloat(style?.height ?? "") / term.rows };
}

export function isSearchKey(event: KeyboardEvent): boolean {
  return event.key.toLowerCase() === "f" && (event.metaKey || (event.ctrlKey && event.shiftKey));
}
