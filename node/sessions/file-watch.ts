/** Watches one file at a time, which may be replaced or absent. */
import { type FSWatcher, watch } from "node:fs";

export class FileWatch {
  #path: string | undefined;
  #watcher: FSWatcher | undefined;

  constructor(private readonly onChange: () => void) {}

  /** Call again after each change: a watch follows the inode, and so ends when the file is replaced. */
  set(path: string | undefined): void {
    if (path === this.#path) return;
    this.#watcher?.close();
    this.#path = undefined;
    if (path === undefined) return;
    try {
      this.#watcher = watch(path, (event) => {
        if (event === "rename") this.set(undefined);
        this.onChange();
      }).on("error", () => this.set(undefined));
      this.#path = path;
    } catch {
      // The file is gone, or the system has no watches left. The pane's output still causes a look every second.
    }
  }
}
