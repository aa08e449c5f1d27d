/** What was asked, what was answered, by whom and from where. */
import type { Answer } from "../../shared/model/prompt.ts";
import type { Database } from "../../shared/server/database.ts";

const KEPT_ANSWERS = 10_000;
const ASKED_CHARS = 4000;

export class History {
  constructor(private readonly db: Database) {}

  add(answer: Omit<Answer, "seq" | "at">): void {
    const stored = {
      ...answer,
      asked: answer.asked.slice(0, ASKED_CHARS),
      answer: answer.answer?.slice(0, ASKED_CHARS) ?? null,
      at: Date.now(),
    };
    const { lastInsertRowid } = this.db.prepare("INSERT INTO answers (answer) VALUES (?)").run(JSON.stringify(stored));
    this.db.prepare("DELETE FROM answers WHERE seq <= ?").run(Number(lastInsertRowid) - KEPT_ANSWERS);
  }

  list(limit: number, before = Number.MAX_SAFE_INTEGER): Answer[] {
    return this.db
      .prepare<[number, number], { seq: number; answer: string }>(
        "SELECT * FROM answers WHERE seq < ? ORDER BY seq DESC LIMIT ?",
      )
      .all(before, limit)
      .map(({ seq, answer }) => ({ ...(JSON.parse(answer) as Answer), seq }));
  }
}
