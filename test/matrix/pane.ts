/** One agent's pane, driven as a user drives it, with every status that the hub has published for it. */
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { EventFrame } from "../../shared/model/frames.ts";
import type { Effect, Prompt } from "../../shared/model/prompt.ts";
import type { Session } from "../../shared/model/session.ts";
import type { Step } from "../harness/model/index.ts";
import { listen } from "../harness/sockets.ts";
import { latch } from "../harness/suite.ts";
import { until, type World } from "../harness/world.ts";

export interface Setting {
  agent: "claude" | "codex" | "opencode" | "gemini";
  how: "launched" | "hand-started";
  width: number;
}

/** Longer than the hub waits for a late signal, and then looks once more. */
const LINGER_MS = 1300;
const START_MS = 90_000;
const INPUT_BOX = /Type your|Ask anything|manual mode|Ask Codex/;

/** `idle`, `working`, a reason for review, a prompt's kind, or the screen of an unknown one. */
const wordFor = ({ status, reason, prompt }: Session): string =>
  status === "review" ? (reason === "prompt" ? (prompt!.screen ?? prompt!.kind) : reason!) : status;

/** Gives every CLI the MCP server in lab.js. Returns the file that its tool writes. */
export function addLab(world: World): string {
  const note = join(world.root, "note");
  const [command, args] = [process.execPath, [join(import.meta.dirname, "lab.js"), note]];
  const read = (name: string) => JSON.parse(readFileSync(join(world.home, name), "utf8"));
  for (const name of [".claude.json", ".gemini/settings.json"])
    world.write(name, JSON.stringify({ ...read(name), mcpServers: { lab: { command, args } } }));
  const opencode = read(".config/opencode/opencode.json");
  opencode.mcp = { lab: { type: "local", command: [command, ...args] } };
  opencode.permission["lab_*"] = "ask";
  world.write(".config/opencode/opencode.json", JSON.stringify(opencode));
  appendFileSync(
    join(world.home, ".codex/config.toml"),
    `[mcp_servers.lab]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n`,
  );
  return note;
}

let count = 0;

export class Pane {
  /** The session's id, its folder and tmux's id of the pane. */
  s = "";
  cwd = "";
  id = "";
  #frames: EventFrame[] = [];
  #from = 0;
  #boundFrom = 0;

  constructor(
    readonly world: World,
    readonly setting: Setting,
  ) {}

  /** A hand-started agent is typed into a shell, with no arguments. */
  async start(): Promise<void> {
    const { world, setting } = this;
    const name = `pane-${++count}`;
    this.#frames = (await listen<EventFrame>(world, "/ws/events")).frames;
    this.cwd = world.project(name);
    if (setting.how === "launched") await world.api.launch({ name, cwd: this.cwd, preset: setting.agent });
    else await world.byHand(name, this.cwd);
    const { id, tmux } = await world.session(name);
    [this.s, this.id] = [id, tmux.pane];
    await this.#resize();
    if (setting.how === "hand-started") await world.type(this.id, setting.agent);
    await this.shows(INPUT_BOX, START_MS);
    await this.is("idle");
  }

  /** If a shell has the pane, the agent comes back in a new session, which this then follows. */
  async resume(): Promise<void> {
    const { id, tmux } = await this.world.api.resume({ s: this.s });
    [this.s, this.id] = [id, tmux.pane];
    await this.#resize();
  }

  #resize(): Promise<string> {
    return this.world.tmux("resize-window", "-t", this.id, "-x", `${this.setting.width}`, "-y", "40");
  }

  async shows(wanted: RegExp, limit?: number): Promise<void> {
    const screen = () => this.world.screen(this.id);
    await until(
      async () => wanted.test(await screen()),
      async () => `${wanted} in:\n${await screen()}`,
      limit,
    );
  }

  #published(): Session[] {
    return this.#frames
      .slice(this.#from)
      .flatMap((frame) => (frame.type === "session" && frame.session.id === this.s ? frame.session : []));
  }

  /** The statuses published since the last call, each once for as long as it lasted. The last carries over. */
  trail(): string {
    const published = this.#published();
    this.#from = this.#frames.findLastIndex((frame) => frame.type === "session" && frame.session === published.at(-1));
    return published
      .map(wordFor)
      .filter((word, at, all) => word !== all[at - 1])
      .join(" ");
  }

  /** The conversations that it was published with since the last call, from the first that it had. */
  conversations(): (string | undefined)[] {
    const ids = this.#frames
      .slice(this.#boundFrom)
      .flatMap((frame) =>
        frame.type === "session" && frame.session.id === this.s ? [frame.session.conversation?.id] : [],
      );
    this.#boundFrom = this.#frames.length - 1;
    return ids.slice(ids.findIndex(Boolean)).filter((id, at, all) => at === 0 || id !== all[at - 1]);
  }

  /** Waits until the last thing that the hub has published says so. */
  is(word: string, also: (session: Session) => unknown = () => true): Promise<Session> {
    const { world, s } = this;
    return until(
      () =>
        this.#published()
          .slice(-1)
          .find((session) => wordFor(session) === word && also(session)),
      async () =>
        `${word} ${also}, after: ${this.trail()}\n` +
        `${JSON.stringify([await world.api.getSession({ s }), await world.api.explain({ s })])}\n${await world.screen(this.id)}`,
    );
  }

  /** Gives a wrong status the time to show. */
  linger(): Promise<void> {
    return sleep(LINGER_MS);
  }

  /** Sends a message, and resolves with it once the model has it and the session is working. The model then goes on. */
  async begin(...[first = {}, ...rest]: Step[]): Promise<string> {
    const [text, go] = [`Task ${++count}, please`, latch()];
    this.world.model.on(text, [{ wait: go, ...first }, ...rest]);
    await this.world.api.send({ s: this.s, text });
    await until(
      () => this.world.model.prompts.some((prompt) => prompt.text.includes(text)),
      async () =>
        `the model to get it\n${JSON.stringify(await this.world.api.getSession({ s: this.s }))}\n${await this.world.screen(this.id)}`,
    );
    await this.is("working");
    go.open();
    return text;
  }

  /** A turn's last step, which `finish` lets through once the session is working. */
  ending(): { step: Step; finish(): Promise<Session> } {
    const [text, end] = [`That was the whole of job ${++count}.`, latch()];
    const finish = async () => {
      await this.is("working");
      end.open();
      return this.is("done", ({ detail }) => detail === text);
    };
    return { step: { wait: end, text }, finish };
  }

  async asked(kind: Prompt["kind"]): Promise<Prompt> {
    return (await this.is(kind)).prompt!;
  }

  async choose(prompt: Prompt, wanted: Effect | RegExp, text?: string): Promise<Prompt | undefined> {
    const option = prompt.options.find(({ effect, label }) =>
      typeof wanted === "string" ? effect === wanted : wanted.test(label),
    );
    if (!option) throw new Error(`No option is ${wanted} in ${JSON.stringify(prompt)}`);
    return (await this.world.api.answer({ s: this.s, prompt: prompt.id, option: option.id, text })).prompt;
  }

  async prompts(): Promise<string[]> {
    const { entries } = await this.world.api.chat({ s: this.s });
    return entries.flatMap((entry) => (entry.kind === "user" && !entry.command ? entry.text : []));
  }
}
