/** Orders the inbox: an agent that is held up comes before one that is done. */
import type { Reason, Session } from "../../../shared/model/session.ts";
import { needsUser } from "../../app/standing.ts";

const RANKS: Record<Reason, number> = { prompt: 0, error: 1, limit: 1, exited: 1, done: 2 };

const rankOf = ({ reason }: Session): number => RANKS[reason ?? "error"];

/** Within a rank, those that were listed `before` keep their order, and newcomers follow. `kept` stays in any case. */
export function order(sessions: ReadonlyMap<string, Session>, before: string[], kept?: string): string[] {
  const places = new Map(before.map((key, index) => [key, index]));
  const placeOf = (key: string): number => places.get(key) ?? before.length;
  return [...sessions]
    .filter(([key, session]) => key === kept || needsUser(session))
    .sort(
      ([keyA, a], [keyB, b]) =>
        rankOf(a) - rankOf(b) || placeOf(keyA) - placeOf(keyB) || (a.changedAt ?? 0) - (b.changedAt ?? 0),
    )
    .map(([key]) => key);
}
