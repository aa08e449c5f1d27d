/** The node's state file. */
import { createPrivateKey, generateKeyPairSync, type KeyObject, randomBytes } from "node:crypto";
import { join } from "node:path";
import { type Database, openDatabase } from "../shared/server/database.ts";

const MIGRATIONS = [
  `CREATE TABLE identity (id TEXT NOT NULL, key TEXT);
   CREATE TABLE sessions (id TEXT PRIMARY KEY, record TEXT NOT NULL);
   CREATE TABLE sends (
     seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, session TEXT NOT NULL, agent TEXT NOT NULL,
     pid INTEGER, conversation TEXT, key TEXT, text TEXT, digest TEXT NOT NULL, pasted INTEGER NOT NULL, state TEXT NOT NULL, reason TEXT,
     sentAt INTEGER, UNIQUE (session, key));
   CREATE INDEX sends_with_text ON sends (session) WHERE text IS NOT NULL;
   CREATE TABLE changes (seq INTEGER PRIMARY KEY AUTOINCREMENT, item TEXT NOT NULL);
   CREATE TABLE logs (seq INTEGER PRIMARY KEY AUTOINCREMENT, item TEXT NOT NULL);
   CREATE TABLE hubs (id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, label TEXT NOT NULL, createdAt INTEGER NOT NULL);
   CREATE TABLE codes (hash TEXT NOT NULL UNIQUE, expiresAt INTEGER NOT NULL, used INTEGER NOT NULL);
   CREATE TABLE hostNames (name TEXT PRIMARY KEY);
   CREATE TABLE answers (seq INTEGER PRIMARY KEY AUTOINCREMENT, answer TEXT NOT NULL);
   CREATE TABLE folders (path TEXT PRIMARY KEY, usedAt INTEGER NOT NULL);`,
];

/** What the node proves itself with. Made when it first serves a port. */
export function identityKey(db: Database): KeyObject {
  const fresh = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  return createPrivateKey(
    db.prepare("UPDATE identity SET key = coalesce(key, ?) RETURNING key").pluck().get(fresh) as string,
  );
}

export function openState(folder: string): { db: Database; nodeId: string } {
  const db = openDatabase(join(folder, "node.db"), MIGRATIONS);
  db.prepare("INSERT INTO identity (id) SELECT ? WHERE NOT EXISTS (SELECT 1 FROM identity)").run(
    randomBytes(16).toString("hex"),
  );
  return { db, nodeId: db.prepare("SELECT id FROM identity").pluck().get() as string };
}
