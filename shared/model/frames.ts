/** The JSON frames of the sockets. */
import { z } from "zod";
import type { ChatInfo, ChatPage, Entry } from "./entry.ts";
import { MAX_TERMINAL_CELLS } from "./limits.ts";
import { OutboxRecord } from "./log.ts";
import type { NodeInfo } from "./node.ts";
import { Session } from "./session.ts";

export const Change = z.discriminatedUnion("type", [
  z.object({ type: z.literal("session"), session: Session }),
  z.object({ type: z.literal("removed"), node: z.string(), id: z.string() }),
]);
export type Change = z.infer<typeof Change>;

/** `/ws/events`: one snapshot, then changes, and `nodes` whenever one's state does. `/ws/nodes`: only `nodes`. */
export type EventFrame =
  { type: "snapshot"; sessions: Session[]; nodes: NodeInfo[] } | { type: "nodes"; nodes: NodeInfo[] } | Change;

/**
 * `/ws/outbox`, from a node to its hub: what the hub missed, a snapshot, then changes and log records as they happen.
 * A session that only a newer hub could read becomes null, and costs the node none of its others.
 */
export const OutboxFrame = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("changes"),
    changes: z.array(z.object({ cursor: z.string(), change: Change.nullable().catch(null) })),
  }),
  z.object({ type: z.literal("lost"), count: z.number() }),
  z.object({ type: z.literal("logs"), records: z.array(OutboxRecord) }),
  z.object({ type: z.literal("snapshot"), sessions: z.array(Session.nullable().catch(null)) }),
]);
export type OutboxFrame = z.infer<typeof OutboxFrame>;

/** The chat socket. A `page` replaces all that came before. An `update` adds, replaces and removes entries by id. */
export type ChatFrame =
  { type: "page"; page: ChatPage } | { type: "update"; entries: Entry[]; removed: string[]; info: ChatInfo };

export const Cells = z.coerce.number<number>().int().min(2).max(MAX_TERMINAL_CELLS);

/** From a terminal's viewer. Binary frames are keystrokes. */
export const ViewerFrame = z.discriminatedUnion("type", [
  z.object({ type: z.literal("resize"), cols: Cells, rows: Cells }),
  z.object({ type: z.literal("ack"), bytes: z.number().int().min(0) }),
  z.object({ type: z.literal("take"), on: z.boolean() }),
]);
export type ViewerFrame = z.infer<typeof ViewerFrame>;

/** To a viewer that asked to `follow`: the grid that the output from here on is drawn for. */
export interface LayoutFrame {
  type: "layout";
  cols: number;
  rows: number;
  /** `fit`: nobody else sizes the window. `taken`: this viewer took it over. `follow`: the desk or another viewer has it. */
  sizing: "fit" | "taken" | "follow";
  /** The session's part of the grid; null while another pane is zoomed over it. */
  pane: { left: number; top: number; cols: number; rows: number } | null;
}
