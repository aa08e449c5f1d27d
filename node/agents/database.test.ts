import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { query } from "./database.ts";

test("a locked database does not pass for an empty one, as one with other tables does", () => {
  const folder = mkdtempSync(join(tmpdir(), "tmuster-"));
  const path = join(folder, "cli.db");
  const cli = new Sqlite(path).exec("CREATE TABLE session (id); INSERT INTO session VALUES ('one')");
  onTestFinished(() => {
    cli.close();
    rmSync(folder, { recursive: true });
  });
  expect(query(path, "SELECT * FROM threads", {})).toEqual([]);
  cli.exec("BEGIN EXCLUSIVE");
  expect(() => query(path, "SELECT * FROM session", {})).toThrow("locked");
  cli.exec("COMMIT");
  expect(query(path, "SELECT * FROM session", {})).toEqual([{ id: "one" }]);
});
