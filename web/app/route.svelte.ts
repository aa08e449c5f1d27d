/** The view that the address names. */
import { invitation } from "./invitation.svelte.ts";

export interface Place {
  node: string;
  id: string;
}

const PAGES = ["inbox", "answers", "settings", "nodes"] as const;
/** Forms that lie over the page. */
const SHEETS = ["new", "several"] as const;

export type Route =
  | { view: "home" | (typeof PAGES | typeof SHEETS)[number] }
  | { view: "login" | "pair"; code: string }
  | { view: "logs"; query: string }
  | ({ view: "session"; terminal: boolean } & Place);

function parse(hash: string): Route {
  if (/^#\/logs\/?(\?|$)/.test(hash)) return { view: "logs", query: hash.replace(/^[^?]*/, "") };
  try {
    const [, view, first, second, third] = hash.split("/").map(decodeURIComponent);
    const plain = [...PAGES, ...SHEETS].find((name) => name === view);
    if (plain) return { view: plain };
    if ((view === "login" || view === "pair") && first) return { view, code: first };
    if (view === "s" && first && second)
      return { view: "session", node: first, id: second, terminal: third === "terminal" };
  } catch {
    // A mangled address leads home.
  }
  return { view: "home" };
}

/** Names a session across the fleet. */
export function keyOf({ node, id }: Place): string {
  return `${encodeURIComponent(node)}/${encodeURIComponent(id)}`;
}

export function linkTo(place: Place, surface?: "terminal"): string {
  return `#/s/${keyOf(place)}${surface ? `/${surface}` : ""}`;
}

export const logsOf = (source: string): string => `#/logs?source=${encodeURIComponent(source)}`;

class Router {
  #hash = $state(location.hash);
  /** The address of the page, which stays put while a form lies over it. */
  pageHash = $state("#/");
  readonly route = $derived(parse(this.#hash));
  readonly page = $derived(parse(this.pageHash));

  constructor() {
    window.addEventListener("hashchange", () => this.#read());
    this.#read();
  }

  go(hash: string): void {
    if (hash !== location.hash) history.pushState(null, "", hash);
    this.#read();
  }

  replace(hash: string): void {
    history.replaceState(null, "", hash);
    this.#read();
  }

  #read(): void {
    const route = parse(location.hash);
    if (route.view === "pair") {
      invitation.keep(route.code);
      return this.replace("#/nodes");
    }
    this.#hash = location.hash;
    if (![...SHEETS, "login"].includes(route.view)) this.pageHash = location.hash || "#/";
  }
}

export const router = new Router();
