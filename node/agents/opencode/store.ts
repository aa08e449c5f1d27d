/**
 * OpenCode's one database for all projects, opened read-only. It also holds credentials, so the only way out of here is
 * a session's name and the events of its messages.
 */
import { join, resolve } from "node:path";
import type { Environment } from "../../../shared/server/programs.ts";
import type { Journal } from "../../transcripts/lines.ts";
import { query } from "../database.ts";
import { number, object, parseObject, string } from "../json.ts";

/** Reading is paced in bytes, so each event stands for about as many as a real one has. */
const EVENT_BYTES = 2048;
const RECENT_SESSIONS = 20;

export interface StoredSession {
  id: string;
  title: string;
  version: string;
  /** The database and the session, as one name. */
  path: string;
}

export function databaseOf(env: Environment): string {
  const folder = join(env.XDG_DATA_HOME || join(env.HOME ?? "/", ".local/share"), "opencode");
  return resolve(folder, env.OPENCODE_DB || "opencode.db");
}

/** The newest in a folder, without subagents' sessions, and before them any whose title starts so. */
export function sessionsIn(database: string, cwd: string, title: string): StoredSession[] {
  const sql = `SELECT id, title, version FROM session WHERE directory = @cwd AND parent_id IS NULL
               ORDER BY substr(title, 1, length(@title)) = @title DESC, time_updated DESC LIMIT ${RECENT_SESSIONS}`;
  return query(database, sql, { cwd, title }).map((row) => {
    const id = string(row.id) ?? "";
    return { id, title: string(row.title) ?? "", version: string(row.version) ?? "", path: `${database}#${id}` };
  });
}

/** Its rows are changed in place, but each change is also appended to a table of events, which reads like a transcript. */
export function journalOf(path: string): Journal {
  const [database = "", id] = path.split(/#(?=[^#]*$)/);
  return {
    async size() {
      const [row] = query(database, "SELECT seq + 1 AS count FROM event_sequence WHERE aggregate_id = @id", { id });
      return number(row?.count) * EVENT_BYTES;
    },
    lineStart: async (offset) => offset - (offset % EVENT_BYTES),
    async *lines(from, to) {
      // A part does not say whose it is. One whose message has been undone finds none.
      const sql = `SELECT seq, type, event.data, message.data ->> 'role' AS role, message.data ->> 'mode' AS mode
                   FROM event LEFT JOIN message ON message.id = coalesce(event.data ->> '$.part.messageID', event.data ->> '$.info.id')
                   WHERE aggregate_id = @id AND seq >= @from AND seq < @to AND type LIKE 'message.%' ORDER BY seq`;
      for (let first = from / EVENT_BYTES; first < to / EVENT_BYTES; first += 128) {
        for (const { seq, type, data, role, mode } of query(database, sql, {
          id,
          from: first,
          to: Math.min(first + 128, to / EVENT_BYTES),
        })) {
          const event = parseObject(string(data)) ?? {};
          const { created, completed } = object(object(event.info).time);
          const timestamp = new Date(number(event.time ?? completed ?? created));
          const offset = number(seq) * EVENT_BYTES;
          yield {
            offset,
            end: offset + EVENT_BYTES,
            text: JSON.stringify({ event: type, role, mode, timestamp, ...event }),
          };
        }
      }
    },
  };
}
