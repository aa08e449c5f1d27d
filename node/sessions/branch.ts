/** A folder's git branch, read from HEAD so that no git process runs for a list. */
import { dirname, join, resolve } from "node:path";
import { modifiedAt, readText } from "../agents/files.ts";

export function branchOf(cwd: string): string | undefined {
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    const git = join(folder, ".git");
    if (!modifiedAt(git)) continue;
    // In a worktree, .git is a file that names the real folder.
    const linked = /^gitdir: (.+)/.exec(readText(git) ?? "")?.[1];
    const head = readText(join(linked ? resolve(folder, linked.trim()) : git, "HEAD")) ?? "";
    return /^ref: refs\/heads\/(\S+)/.exec(head)?.[1] ?? /^[\da-f]{7}/.exec(head)?.[0];
  }
  return undefined;
}
