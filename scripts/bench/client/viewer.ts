/** A terminal in a browser, less the painting: xterm.js on a server's terminal socket. */
import xterm from "@xterm/headless";
import { until, type World } from "../../../test/harness/world.ts";
import { GRID, prompt, SHELL } from "../inputs/shells.ts";
import type { Running, TerminalDialect, Terminals } from "../peers/peer.ts";
import type { Scope } from "../scope.ts";
import { Connection } from "./connection.ts";
import type { Address } from "./slow-link.ts";

export class Viewer {
  readonly connection: Connection;
  readonly #terminal = new xterm.Terminal({ ...GRID, scrollback: 0, allowProposedApi: true });
  readonly #dialect: TerminalDialect;
  readonly #world: World;

  private constructor(scope: Scope, server: Running<Terminals>, via?: Address) {
    const read = (data: Buffer, binary: boolean, done: () => void): void => {
      const output = this.#dialect.output(data, binary);
      if (!output) return;
      this.#terminal.write(output, () => {
        this.#dialect.consumed?.(output.length);
        done();
      });
    };
    this.#world = server.world;
    this.connection = new Connection(scope, server.terminal, read, via);
    this.#dialect = server.speak(this.connection.socket);
    // xterm's answers to tmux's questions.
    this.#terminal.onData((text) => this.type(text));
  }

  /** Resolves once it shows the shell, cleared and at its prompt. */
  static async open(scope: Scope, server: Running<Terminals>, via?: Address): Promise<Viewer> {
    const { world } = server;
    await world.tmux("send-keys", "-t", SHELL, "C-u", "printf '\\33[H\\33[J'", "Enter");
    await until(async () => (await world.screen(SHELL)) === prompt(0), "a clear screen");
    const viewer = new Viewer(scope, server, via);
    await viewer.shows((screen) => screen === prompt(0), "the prompt");
    return viewer;
  }

  get screen(): string {
    const buffer = this.#terminal.buffer.active;
    const row = (_: unknown, y: number): string => buffer.getLine(y)?.translateToString(true).trimEnd() ?? "";
    return Array.from({ length: GRID.rows }, row).join("\n").trimEnd();
  }

  type(text: string): void {
    this.#dialect.input(text);
  }

  /** Resolves with the time at which the output arrived that made the screen so. */
  shows(wanted: (screen: string) => boolean, what: string): Promise<number> {
    return this.connection.when(() => wanted(this.screen), what);
  }

  /** Fails unless the screen comes to be exactly what tmux says that the pane holds. */
  async matchesPane(): Promise<void> {
    const pane = (): Promise<string> => this.#world.tmux("capture-pane", "-p", "-t", SHELL);
    const explain = async (): Promise<string> => `this screen:\n${await pane()}\nThe viewer has:\n${this.screen}`;
    await until(async () => (await pane()) === this.screen, explain, 10_000);
  }
}
