/** What a pane shows and since when, from a copy of its output that does not pass through tmuster. */
import { constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import headless from "@xterm/headless";
import { run } from "../../../shared/server/programs.ts";
import { until, type World } from "../../../test/harness/world.ts";
import { GRID } from "../inputs/shells.ts";
import type { Scope } from "../scope.ts";

export class PaneTap {
  readonly #terminal = new headless.Terminal({ ...GRID, allowProposedApi: true });
  #parsed: ((at: number) => void) | undefined;

  /** Call it before the pane's program starts, so that the copy misses none of its output. */
  async open(scope: Scope, world: World, session: string): Promise<this> {
    const fifo = join(world.root, `${session}.fifo`);
    await run("mkfifo", [fifo], world.env);
    // Opened for writing too, so that it does not end before `cat` has opened it.
    const pipe = new Socket({ fd: openSync(fifo, constants.O_RDWR | constants.O_NONBLOCK), writable: false });
    scope.defer(() => pipe.destroy());
    pipe.on("data", (data: Buffer) => {
      const at = performance.now();
      this.#terminal.write(data, () => this.#parsed?.(at));
    });
    await world.tmux("pipe-pane", "-O", "-t", `=${session}:`, `exec cat > ${fifo}`);
    return this;
  }

  get text(): string {
    const { active } = this.#terminal.buffer;
    return Array.from({ length: GRID.rows }, (_, y) => active.getLine(active.baseY + y)?.translateToString(true)).join(
      "\n",
    );
  }

  /** Resolves with the time at which the output arrived that first put those words on the screen. */
  async draws(words: RegExp): Promise<number> {
    if (words.test(this.text)) throw new Error(`${words} was there before we began:\n${this.text}`);
    let drawn: number | undefined;
    this.#parsed = (at) => {
      if (drawn === undefined && words.test(this.text)) drawn = at;
    };
    return until(
      () => drawn,
      () => `${words} in:\n${this.text}`,
    ) as Promise<number>;
  }
}
