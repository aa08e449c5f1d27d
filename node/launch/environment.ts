/** What a launched program inherits, and where it is found. */
import { randomUUID } from "node:crypto";
import { type Environment, findProgram, run } from "../../shared/server/programs.ts";
import { adapters } from "../agents/index.ts";

/** Our secrets, and what npm leaves behind when it starts us (nvm refuses to load beside `npm_config_prefix`). */
const OURS = /^(TMUSTER_\w*TOKEN|npm_\w+|INIT_CWD)$/;
/** These describe the terminal that the node was started in. tmux sets its own. */
const TERMINAL = /^(TMUX|TMUX_PANE|TERM|TERM_PROGRAM(_VERSION)?|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_)$/;
/** A login shell that loads nvm takes a second, and the presets form asks often. */
const LOGIN_PATH_MS = 30_000;

export function isWithheld(name: string): boolean {
  return OURS.test(name) || adapters.some(({ markers }) => markers.test(name));
}

export function launchEnvironment(env: Environment): Environment {
  // npm also sets these for its scripts.
  const byNpm: Environment = env.npm_lifecycle_event
    ? { COLOR: undefined, NODE: undefined, ...(env.EDITOR === "vi" && { EDITOR: undefined }) }
    : {};
  const kept = Object.entries({ ...env, ...byNpm }).filter(
    ([name, value]) => value !== undefined && !isWithheld(name) && !TERMINAL.test(name),
  );
  return Object.fromEntries(kept);
}

export function shellOf(env: Environment): string {
  return env.SHELL || "/bin/sh";
}

export class Programs {
  #login: { at: number; path: Promise<string | undefined> } | undefined;

  constructor(private readonly env: Environment) {}

  /** The program, and the PATH that it was found on: a script in there needs the `node` beside it. */
  async find(name: string): Promise<{ program: string; path: string | undefined } | undefined> {
    const own = findProgram(name, this.env.PATH);
    if (own) return { program: own, path: this.env.PATH };
    if (!this.#login || Date.now() - this.#login.at > LOGIN_PATH_MS)
      this.#login = { at: Date.now(), path: this.#loginPath() };
    const path = await this.#login.path;
    const program = findProgram(name, path);
    return program ? { program, path } : undefined;
  }

  /** Interactive as well as login, since version managers are set up in `.zshrc` and `.bashrc`, which also print. */
  async #loginPath(): Promise<string | undefined> {
    const mark = randomUUID();
    const output = await run(shellOf(this.env), ["-i", "-l", "-c", `echo ${mark}; printenv PATH`], this.env).catch(
      () => "",
    );
    return output.split(`${mark}\n`)[1]?.split("\n")[0];
  }
}
