/** Reads the CLIs' own small files, any of which may be absent or half written. */
import { readdirSync, readFileSync, statSync } from "node:fs";
import { linesFrom } from "../transcripts/lines.ts";
import { Source } from "../transcripts/source.ts";
import { type Json, parseObject } from "./json.ts";

export function readText(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch {
    return undefined;
  }
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** 0 if the file is absent. */
export function modifiedAt(path: string): number {
  try {
    return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  } catch {
    return 0;
  }
}

export async function firstRecord(path: string): Promise<Json> {
  const source = new Source([{ path }]);
  for await (const line of linesFrom(source, 0, await source.size())) return parseObject(line.text) ?? {};
  return {};
}
