/** The signals behind a session's status, in words. */
import type { Explanation } from "../../shared/model/prompt.ts";
import type { PaneWatch } from "./watch.ts";

const SCREENS = {
  ready: "The input box, empty",
  draft: "The input box, with a draft",
  dialog: "A dialog",
  unknown: "Neither the input box nor a dialog",
};

function ago(time: number): string {
  const seconds = Math.max(0, Math.round((Date.now() - time) / 1000));
  return `${seconds < 120 ? `${seconds} s` : seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`} ago`;
}

export function explain({ standing, sight, record, adapter }: PaneWatch): Explanation {
  const { process, screen, binding, tail } = sight;
  const running =
    process && `${process.foreground ? "Running" : "Suspended"}, pid ${process.pid}, started ${ago(process.startedAt)}`;
  const signals = {
    Process: running ?? (record.exitedAt ? `Found ended ${ago(record.exitedAt)}` : "No agent runs here"),
    ...(adapter && {
      [`${adapter.label} says`]: binding.signal?.state ?? "Nothing",
      Screen: SCREENS[screen.kind] + ("busy" in screen && screen.busy ? "; it offers to interrupt" : ""),
      Conversation: binding.conversation ? `${binding.conversation.id} (${binding.conversation.link})` : "Not known",
      "Last turn": tail && tail.turn.state !== "none" ? `${tail.turn.state}, ${ago(tail.turn.at)}` : "None",
    }),
    "Seen up to": record.seenAt ? ago(record.seenAt) : "Nothing yet",
  };
  return { because: standing.because, signals: Object.entries(signals).map(([name, value]) => ({ name, value })) };
}
