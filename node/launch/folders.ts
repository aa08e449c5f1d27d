/** The folders that sessions start in. */
import { access, constants, mkdir, readdir, realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { ApiError } from "../../shared/api/error.ts";
import type { Folders } from "../../shared/model/launch.ts";
import { LISTED_FOLDERS } from "../../shared/model/limits.ts";
import type { Database } from "../../shared/server/database.ts";

const RECENT_FOLDERS = 12;

const CAUSES: Record<string, [status: number, code: string, cause: string]> = {
  ENOENT: [400, "no_folder", "does not exist"],
  ENOTDIR: [400, "no_folder", "is not a folder"],
  EEXIST: [409, "not_a_folder", "is a file"],
  EACCES: [403, "folder_denied", "is not open to this user"],
  EPERM: [403, "folder_denied", "is not open to this user"],
  EROFS: [403, "folder_denied", "is on a read-only file system"],
  ENAMETOOLONG: [400, "no_folder", "has too long a name"],
  ELOOP: [400, "no_folder", "is a loop of links"],
};

function explain(typed: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    const known = CAUSES[error.code ?? ""];
    throw known ? new ApiError(known[0], known[1], `Folder ${typed} ${known[2]}.`) : error;
  };
}

const isFolder = (path: string): Promise<boolean> =>
  stat(path).then(
    (file) => file.isDirectory(),
    () => false,
  );

export class FolderStore {
  constructor(
    private readonly db: Database,
    private readonly home: string,
  ) {}

  /** The real path of a folder that exists. tmux would start a pane elsewhere, without a word, if it did not. */
  async resolve(typed: string): Promise<string> {
    const path = this.#expand(typed);
    await access(`${path}/`, constants.X_OK).catch(explain(typed));
    return realpath(path).catch(explain(typed));
  }

  async list(typed: string, inUse: string[]): Promise<Folders> {
    const path = await this.resolve(typed);
    const inside = await readdir(path, { withFileTypes: true }).catch(explain(typed));
    const names: string[] = [];
    for (const file of inside) {
      if (file.isDirectory() || (file.isSymbolicLink() && (await isFolder(join(path, file.name)))))
        names.push(file.name);
    }
    const { compare } = new Intl.Collator("en", { numeric: true });
    names.sort((a, b) => Number(a.startsWith(".")) - Number(b.startsWith(".")) || compare(a, b));
    const used = this.db.prepare("SELECT path FROM folders ORDER BY usedAt DESC").pluck().all() as string[];
    const recent = [];
    for (const folder of new Set([...used, ...inUse])) {
      if (recent.length < RECENT_FOLDERS && (await isFolder(folder))) recent.push(folder);
    }
    const parent = path === dirname(path) ? null : dirname(path);
    return {
      path,
      parent,
      home: this.home,
      folders: names.slice(0, LISTED_FOLDERS),
      cut: names.length > LISTED_FOLDERS,
      recent,
    };
  }

  async make(typed: string): Promise<void> {
    await mkdir(this.#expand(typed), { recursive: true }).catch(explain(typed));
  }

  noteUse(path: string): void {
    this.db.prepare("INSERT OR REPLACE INTO folders VALUES (?, ?)").run(path, Date.now());
    this.db
      .prepare("DELETE FROM folders WHERE path NOT IN (SELECT path FROM folders ORDER BY usedAt DESC LIMIT ?)")
      .run(RECENT_FOLDERS);
  }

  #expand(typed: string): string {
    const path = /^~(\/|$)/.test(typed) ? this.home + typed.slice(1) : typed;
    if (!isAbsolute(path)) throw new ApiError(400, "relative_folder", `Folder ${typed} must start with / or ~/.`);
    return resolve(path);
  }
}
