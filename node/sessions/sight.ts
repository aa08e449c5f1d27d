/** What one look at a pane found, and whether to believe it yet. */
import type { Prompt } from "../../shared/model/prompt.ts";
import type { Binding, Dialog, Screen } from "../agents/adapter.ts";
import type { Process } from "../processes/process.ts";
import type { Tail } from "../transcripts/tail.ts";
import { NO_TURN, type Turn } from "../transcripts/turn.ts";
import type { SessionRecord } from "./records.ts";
import { type Standing, statusOf } from "./status.ts";

export interface Asking {
  prompt: Prompt;
  /** Absent for a dialog that is not recognised. */
  dialog: Dialog | undefined;
  progress: number;
  /** While this stays the same it is one showing, and keeps its id. */
  key: string;
  since: number;
}

/** It is replaced whole, so that no reader sees half of one. */
export interface Sight {
  process?: Process;
  /** Nothing at all runs in the pane, not even a shell. */
  vacant?: boolean;
  screen: Screen;
  /** The height of an agent's pane. */
  rows?: number;
  binding: Binding;
  tail?: Tail;
  /** The tail's, which moves on while the next look is under way. */
  turn?: Turn;
  asking?: Asking;
  unseenWaitSince?: number;
  /** Status is judged as of then, so that it never disagrees with `asking`. */
  at?: number;
  branch?: string;
}

export function standingOf(sight: Sight, { exitedAt, seenAt = 0 }: SessionRecord): Standing {
  const { process, binding, screen, turn = NO_TURN, unseenWaitSince, at: now = 0 } = sight;
  const startedAt = process?.startedAt ?? Infinity;
  return statusOf({ exitedAt, seenAt, startedAt, signal: binding.signal, screen, unseenWaitSince, turn, now });
}

/** A CLI changes its title, screen and transcript one after another. These changes are often undone by the rest. */
export function isFleeting(before: Sight, after: Sight, record: SessionRecord): boolean {
  if (!after.process || after.process.pid !== before.process?.pid) return false;
  if (before.binding.conversation && !after.binding.conversation) return true;
  const { status, mark } = standingOf(after, record);
  if (standingOf(before, record).status !== "working" || status === "working") return false;
  // The end of a very short turn is signalled before any of it is written.
  if (status === "idle") return after.turn === before.turn;
  // With no signal, only a screen that went from busy to rest is known to have caught up with the transcript.
  const cameToRest = "busy" in before.screen && before.screen.busy && "busy" in after.screen;
  return mark !== undefined && !after.binding.signal && !cameToRest;
}
