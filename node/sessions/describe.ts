/** Which panes of a tmux session are sessions, what each is called, and how it is described. */
import type { Session } from "../../shared/model/session.ts";
import { hasFailed } from "../transcripts/turn.ts";
import type { PaneWatch } from "./watch.ts";

const DETAIL_CHARS = 200;

const paneNumber = ({ pane }: PaneWatch): number => Number(pane.id.slice(1));

export function isSystem({ pane }: PaneWatch): boolean {
  return pane.sessionName.startsWith("tmuster-");
}

/** Each agent's pane and each managed pane is a session. With none of those, the oldest pane stands for the rest. */
export function nameSessions(panes: PaneWatch[]): Map<PaneWatch, string> {
  const oldestFirst = panes.toSorted((a, b) => paneNumber(a) - paneNumber(b));
  const own = oldestFirst.filter(({ agent, record }) => agent !== "shell" || record.origin || record.name);
  const sessions = own.length ? own : oldestFirst.slice(0, 1);
  const nameOf = (watch: PaneWatch): string => {
    const { sessionName, windowName } = watch.pane;
    const { name } = watch.record;
    if (name?.tmuxName === sessionName) return name.given;
    if (sessions.length === 1) return sessionName;
    // Never an index, which moves to another pane when windows are renumbered.
    const distinct = windowName && sessions.every((other) => other === watch || other.pane.windowName !== windowName);
    return distinct ? `${sessionName}:${windowName}` : `${sessionName}-p${paneNumber(watch)}`;
  };
  return new Map(sessions.map((watch) => [watch, nameOf(watch)]));
}

export function withTilde(path: string, home: string): string {
  return `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

export function oneLine(text: string): string {
  const line = text
    .slice(0, 4 * DETAIL_CHARS)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return [...line].slice(0, DETAIL_CHARS).join("");
}

function detailOf({ sight, record, adapter, pane }: PaneWatch): string | undefined {
  if (record.exitedAt)
    return `${adapter?.label ?? "The command"} has exited${Number(pane.exitStatus) ? ` with status ${pane.exitStatus}` : ""}`;
  const { kind, question, subject } = sight.asking?.prompt ?? {};
  if (question !== undefined) return kind === "command" && subject ? `Run ${subject}` : question;
  if (sight.screen.limit) return sight.screen.limit;
  if (sight.process?.foreground === false) return "Suspended";
  // Markdown's marks are noise in a line that is not rendered.
  return sight.tail?.said?.replace(/^#+ (.*[^:\s]):?$/gm, "$1:").replace(/\*\*|^```\w*|`+/gm, "");
}

export function describe(watch: PaneWatch, name: string, sends: Session["sends"], home: string): Session {
  const { pane, sight, cwd } = watch;
  const { status, reason, mark } = watch.standing;
  const { conversation, candidates } = sight.binding;
  const detail = detailOf(watch);
  return {
    id: watch.id,
    name,
    // A node's name for itself. Its hub puts its own name for the node here.
    node: "local",
    kind: isSystem(watch) ? "system" : "agent",
    agent: watch.agent,
    cwd,
    folder: withTilde(cwd, home),
    branch: sight.branch,
    status,
    reason,
    prompt: sight.asking?.prompt,
    failed: (status !== "working" && !sight.asking && reason !== "exited" && hasFailed(sight.tail?.turn)) || undefined,
    detail: detail && oneLine(detail),
    mark: mark?.toString(),
    changedAt: sight.tail?.changedAt,
    managed: watch.record.origin !== undefined,
    tmux: { session: pane.sessionName, pane: pane.id },
    conversation: conversation && { id: conversation.id, link: conversation.link },
    candidates,
    sends,
  };
}
