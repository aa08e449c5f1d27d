/** The hub's state file. */
import { join } from "node:path";
import { type Database, openDatabase } from "../../shared/server/database.ts";

const MIGRATIONS = [
  `CREATE TABLE devices (
     id TEXT PRIMARY KEY, secretHash TEXT NOT NULL UNIQUE, tokenHash TEXT NOT NULL, label TEXT NOT NULL,
     createdAt INTEGER NOT NULL, usedAt INTEGER NOT NULL);
   CREATE TABLE events (seq INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, change TEXT NOT NULL);
   CREATE TABLE cursors (node TEXT PRIMARY KEY, cursor TEXT NOT NULL);
   CREATE TABLE sessions (node TEXT NOT NULL, id TEXT NOT NULL, session TEXT NOT NULL, PRIMARY KEY (node, id));
   CREATE TABLE nodes (
     name TEXT PRIMARY KEY, url TEXT NOT NULL, proxy TEXT, identity TEXT NOT NULL, credential TEXT NOT NULL,
     access TEXT NOT NULL);
   CREATE TABLE subscriptions (
     device TEXT PRIMARY KEY REFERENCES devices ON DELETE CASCADE, endpoint TEXT UNIQUE, keys TEXT,
     choices TEXT NOT NULL, failure TEXT);
   CREATE TABLE needs (session TEXT PRIMARY KEY, needs TEXT NOT NULL);`,
];

export function openHubDatabase(folder: string): Database {
  return openDatabase(join(folder, "hub.db"), MIGRATIONS);
}
