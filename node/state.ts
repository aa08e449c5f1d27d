/** The node's state file. */
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { type Database, openDatabase } from "../shared/server/database.ts";

const MIGRATIONS = [
  `CREATE TABLE identity (id TEXT NOT NULL);
   CREATE TABLE sessions (id TEXT PRIMARY KEY, record TEXT NOT NULL);
   CREATE TABLE sends (
     seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, session TEXT NOT NULL, agent TEXT NOT NULL,
     pid INTEGER, conversation TEXT, key TEXT, text TEXT, digest TEXT NOT NULL, pasted INTEGER NOT NULL, state TEXT NOT NULL, reason TEXT,
     sentAt INTEGER, UNIQUE (session, key));
   CREATE INDEX sends_with_text ON sends (session) WHERE text IS NOT NULL;
   CREATE TABLE outbox (seq INTEGER PRIMARY KEY AUTOINCREMENT, change TEXT NOT NULL);
   CREATE TABLE answers (seq INTEGER PRIMARY KEY AUTOINCREMENT, answer TEXT NOT NULL);
   CREATE TABLE folders (path TEXT PRIMARY KEY, usedAt INTEGER NOT NULL);`,
];

export function openState(folder: string): { db: Database; nodeId: string } {
  const db = openDatabase(join(folder, "node.db"), MIGRATIONS);
  db.prepare("INSERT INTO identity SELECT ? WHERE NOT EXISTS (SELECT 1 FROM identity)").run(
    randomBytes(16).toString("hex"),
  );
  return { db, nodeId: db.prepare("SELECT id FROM identity").pluck().get() as string };
}
