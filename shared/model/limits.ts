/** The limits that users can meet, and a few fixed names. Free of zod, so that the dashboard can import it. */

export const MESSAGE_BYTES = 256 * 1024;
/** A full message whose every byte needs a six-character JSON escape still fits. */
export const REQUEST_BYTES = 2 * 1024 * 1024;
/** Linux refuses a single argument above 128 KB, and Codex takes this one TOML-escaped. */
export const SYSTEM_PROMPT_BYTES = 32 * 1024;
export const NAME_CHARS = 64;
export const QUEUED_SENDS = 100;
export const BROADCAST_SESSIONS = 200;
export const PAGE_ENTRIES = 100;
export const MAX_PAGE_ENTRIES = 1000;
export const MAX_OUTPUT_LINES = 50_000;
export const MAX_TERMINAL_CELLS = 1000;
export const LISTED_FOLDERS = 1000;
/** Not SVG, which can hold a script. */
export const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;
/** The hub's own machine, which the bare paths reach. */
export const OWN_NODE = "local";
