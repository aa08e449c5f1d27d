/** Decides whether a message may be typed into a pane right now. */
import type { Agent } from "../../shared/model/session.ts";
import type { Screen, Signal } from "../agents/adapter.ts";

/** Who is in a pane, or who a message is meant for. Null is not known, and matches any. */
export interface Addressee {
  agent: Agent;
  pid: number | null;
  conversation: string | null;
}

export interface Doorstep extends Addressee {
  system: boolean;
  exited: boolean;
  /** Undefined while the agent has no process yet. */
  foreground: boolean | undefined;
  screen: Screen;
  signal: Signal | undefined;
  /** This message may not go in during a turn. */
  needsRest?: boolean;
}

export type Gate =
  { kind: "open" } | { kind: "hold"; reason: string } | { kind: "refuse"; code: string; reason: string };

export const AT_PROMPT = "Waiting for an answer to the open prompt.";

const hold = (reason: string): Gate => ({ kind: "hold", reason });
const refuse = (code: string, reason: string): Gate => ({ kind: "refuse", code, reason });

export function gate(pane: Doorstep, meantFor: Addressee): Gate {
  if (pane.system) return refuse("system_session", "This is one of tmuster's own sessions, and takes no messages.");
  if (pane.exited) {
    const remedy =
      pane.agent === "shell"
        ? "The command has exited. Turn the session into a shell"
        : "The agent has exited. Resume it";
    return refuse("agent_exited", `${remedy} to continue.`);
  }
  const changed = (field: keyof Addressee): boolean =>
    !!pane[field] && !!meantFor[field] && pane[field] !== meantFor[field];
  if (changed("agent") || changed("pid"))
    return refuse("agent_changed", "Another agent took the pane while it waited.");
  if (changed("conversation"))
    return refuse("conversation_changed", "The pane moved to another conversation while it waited.");
  if (pane.agent === "shell") return { kind: "open" };
  if (pane.foreground === undefined) return hold("Waiting for the agent to start.");
  if (!pane.foreground) return hold("The agent is suspended. Bring it back with fg.");
  // Enter would pick the dialog's highlighted option.
  if (pane.screen.kind === "dialog" || pane.signal?.state === "waiting") return hold(AT_PROMPT);
  if (pane.screen.kind === "draft") return hold("There is a draft in the terminal's input box. Send or clear it.");
  if (pane.screen.kind === "unknown") return hold("Waiting for the agent's input box.");
  if (pane.needsRest && (pane.screen.busy || pane.signal?.starting || pane.signal?.state === "busy"))
    return hold("Waiting for the turn to end.");
  return { kind: "open" };
}
