/** Filters the sessions and puts them in groups, in an order that no change of activity disturbs. */
import type { Session, Status } from "../../../shared/model/session.ts";
import { needsUser } from "../../app/standing.ts";
import { compare } from "../../ui/figures.ts";

type Group = Status | "stale";

export type Item = { key: string; heading: string; status: Group; count: number } | { key: string; heading?: never };

const HEADINGS: [Group, string][] = [
  ["review", "Needs you"],
  ["working", "Working"],
  ["idle", "Idle"],
  ["stale", "Node offline"],
];

const groupOf = (session: Session): Group => (session.stale ? "stale" : needsUser(session) ? "review" : session.status);

function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

/** Those that hold every word of the filter, by name. */
export function matching(sessions: [key: string, Session][], filter: string): [key: string, Session][] {
  const words = fold(filter).split(/\s+/).filter(Boolean);
  const matches = ({ name, node, agent, folder, branch, detail }: Session): boolean => {
    const text = fold([name, node, agent, folder, branch, detail].join(" "));
    return words.every((word) => text.includes(word));
  };
  return sessions
    .filter(([, session]) => words.length === 0 || matches(session))
    .sort(([keyA, a], [keyB, b]) => compare(a.kind, b.kind) || compare(a.name, b.name) || compare(keyA, keyB));
}

/** `kept` names a session that stays under "Needs you" although it has been seen. */
export function arrange(sessions: ReadonlyMap<string, Session>, filter: string, kept?: string): Item[] {
  const shown = matching([...sessions], filter);
  return HEADINGS.flatMap(([status, heading]): Item[] => {
    const members = shown.filter(
      ([key, session]) => (key === kept && !session.stale ? "review" : groupOf(session)) === status,
    );
    if (members.length === 0) return [];
    const count = members.filter(([, session]) => groupOf(session) === status).length;
    return [{ key: status, heading, status, count }, ...members.map(([key]) => ({ key }))];
  });
}
