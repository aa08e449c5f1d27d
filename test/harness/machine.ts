/** A scratch machine: its own HOME, tmux server and scripted model, and an environment built from nothing. */
import { execFile } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { procfs } from "../../node/processes/procfs.ts";
import { findProgram, run } from "../../shared/server/programs.ts";
import { ScriptedModel } from "./model/index.ts";

export const ROOT = join(import.meta.dirname, "../..");
export const PINNED_CLIS = join(ROOT, "test/clis/node_modules/.bin");

/** Settings that have each broken some tool of this kind. */
const HOSTILE_TMUX_CONF = `
set -g base-index 1
set -g pane-base-index 1
set -g renumber-windows on
set -g destroy-unattached on
set -g detach-on-destroy off
set -g synchronize-panes on
set -g remain-on-exit on
set -g aggressive-resize on
set -g mouse on
set -g mode-keys vi
set -g prefix C-a
set -g status-position top
set -g default-command "echo the default command; exec bash"
bind -n F5 new-window
bind -n q kill-pane
set-hook -g after-new-session "display-message -p hello"
set-hook -g after-list-panes "display-message -p surprise"
set-hook -g after-capture-pane "display-message -p surprise"
`;

export interface MachineOptions {
  /** With a hostile tmux.conf, and no LANG. */
  hostile?: boolean;
  /** Added to the environment; undefined removes. */
  env?: Record<string, string | undefined>;
}

export class Machine {
  /** Short, since a socket's path may not pass 104 bytes. */
  readonly root = realpathSync(mkdtempSync("/tmp/tmuster-"));
  readonly home = join(this.root, "home");
  readonly socket = join(this.root, "tmux.sock");
  readonly model = new ScriptedModel();
  env: Record<string, string> = {};

  constructor(readonly options: MachineOptions = {}) {}

  async start(): Promise<this> {
    const { url } = await this.model.start();
    const tmux = findProgram("tmux", process.env.PATH) ?? "/usr/bin/tmux";
    const env = {
      HOME: this.home,
      TMPDIR: join(this.root, "tmp"),
      PATH: [...new Set([PINNED_CLIS, dirname(tmux), dirname(process.execPath), "/usr/bin", "/bin"])].join(":"),
      SHELL: "/bin/bash",
      LANG: this.options.hostile ? undefined : "C.UTF-8",
      // Even a plain `tmux` in here cannot reach the user's server.
      TMUX_TMPDIR: this.root,
      TMUSTER_TMUX_SOCKET: this.socket,
      TMUSTER_STATE_DIR: join(this.root, "state"),
      HTTP_PROXY: url,
      HTTPS_PROXY: url,
      NO_PROXY: "127.0.0.1",
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_AUTH_TOKEN: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
      CLAUDE_CODE_ENABLE_TODO_TOOLS: "1",
      CLAUDE_CODE_ENABLE_TASKS: "0",
      ENABLE_TOOL_SEARCH: "false",
      DISABLE_AUTOUPDATER: "1",
      SCRIPTED_KEY: "dummy",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      GEMINI_API_KEY: "dummy",
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      ...this.options.env,
    };
    this.env = JSON.parse(JSON.stringify(env));
    mkdirSync(env.TMPDIR);
    // A running Claude rewrites this file and can lose a project just added, so HOME as a whole is trusted too.
    const projects = { [this.home]: { hasTrustDialogAccepted: true } };
    this.write(
      ".claude.json",
      JSON.stringify({ hasCompletedOnboarding: true, hasSeenAutoDefaultNudge: true, projects }),
    );
    this.allow();
    const provider = `name = "scripted"\nbase_url = "${url}/v1"\nenv_key = "SCRIPTED_KEY"\nwire_api = "responses"`;
    this.write(
      ".codex/config.toml",
      `model_provider = "scripted"\ncheck_for_update_on_startup = false\nfeatures.daemon_updates = false\n` +
        `tools.update_plan.enabled = true\n[model_providers.scripted]\n${provider}\n`,
    );
    const gemini = {
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      // With no model set, each turn starts with a request that picks one.
      model: { name: "gemini-2.5-pro" },
    };
    this.write(".gemini/settings.json", JSON.stringify(gemini));
    const models = { m1: { limit: { context: 100_000, output: 4000 } } };
    const scripted = { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${url}/v1`, apiKey: "dummy" }, models };
    const opencode = {
      model: "scripted/m1",
      enabled_providers: ["scripted"],
      permission: { bash: "ask", edit: "ask" },
      provider: { scripted },
    };
    this.write(".config/opencode/opencode.json", JSON.stringify(opencode));
    // OpenCode installs a package for plugins when it starts.
    this.write(".npmrc", "offline=true\n");
    // /etc/profile resets the PATH, which would let a login shell find other copies of the CLIs.
    this.write(".bashrc", `PS1='\\W $ '\n`);
    this.write(".bash_profile", `export PATH='${this.env.PATH}'\n. ~/.bashrc\n`);
    if (this.options.hostile) this.write(".tmux.conf", HOSTILE_TMUX_CONF);
    return this;
  }

  /** Writes a file under HOME, and returns its path. */
  write(name: string, content: string | Buffer): string {
    const path = join(this.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  /** Lets every Claude started from now on use these tools without asking. It asks for any other that writes. */
  allow(...rules: string[]): void {
    this.write(".claude/settings.json", JSON.stringify({ permissions: { defaultMode: "default", allow: rules } }));
  }

  /** Makes a folder under HOME that both CLIs trust, and returns its path. */
  project(name: string, files: Record<string, string | Buffer> = {}): string {
    const folder = join(this.home, name);
    const known = existsSync(folder);
    mkdirSync(folder, { recursive: true });
    for (const [file, content] of Object.entries(files)) this.write(join(name, file), content);
    if (known) return folder;
    const claude = JSON.parse(readFileSync(join(this.home, ".claude.json"), "utf8"));
    (claude.projects ??= {})[folder] = { hasTrustDialogAccepted: true };
    this.write(".claude.json", JSON.stringify(claude));
    appendFileSync(
      join(this.home, ".codex/config.toml"),
      `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"\n`,
    );
    return folder;
  }

  /** Runs tmux as the user at the desk would. */
  async tmux(...args: string[]): Promise<string> {
    const { stdout } = await promisify(execFile)("tmux", ["-u", "-S", this.socket, ...args], {
      env: this.env,
      cwd: this.home,
    });
    return stdout.trimEnd();
  }

  /** Starts a tmux session by hand, and resolves with its pane's id. With no command it runs bash. */
  async byHand(name: string, cwd = this.home, ...command: string[]): Promise<string> {
    const start = ["new-session", "-dP", "-F", "#{pane_id}", "-s", name, "-x", "100", "-y", "30", "-c", cwd];
    const keep = ["set-option", "-t", `=${name}:`, "destroy-unattached", "off"];
    const printed = await this.tmux(...start, ...(command.length ? command : ["bash"]), ";", ...keep);
    return /^%\d+/m.exec(printed)?.[0] ?? "";
  }

  /** Pastes a line at the desk, and presses Enter. */
  async type(pane: string, line: string): Promise<void> {
    const paste = (text: string, flags: string) => [
      "set-buffer",
      "-b",
      "desk",
      "--",
      text,
      ";",
      "paste-buffer",
      flags,
      "-b",
      "desk",
      "-t",
      pane,
    ];
    await this.tmux(...paste(line, "-dp"), ";", ...paste("\r", "-d"));
  }

  /** Presses a key until the screen shows its effect. The CLIs ignore keys for a moment after a dialog opens. */
  async pressUntil(pane: string, key: string, wanted: (screen: string) => unknown): Promise<void> {
    for (let look = 0; !wanted(await this.screen(pane)); look++) {
      if (look === 400) throw new Error(`${key} had no effect on:\n${await this.screen(pane)}`);
      if (look % 20 === 0) await this.tmux("send-keys", "-t", pane, key);
      await sleep(50);
    }
  }

  /** The newest transcript of a conversation. */
  transcript(id: string): string {
    const files = [".claude/projects", ".codex/sessions", ".gemini/tmp"]
      .map((folder) => join(this.home, folder))
      .flatMap((folder) =>
        existsSync(folder) ? readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`) : [],
      );
    const found = files
      .filter(
        (path) => (basename(path).includes(id) || path.endsWith(`-${id.slice(0, 8)}.jsonl`)) && path.endsWith(".jsonl"),
      )
      .sort()
      .at(-1);
    if (!found) throw new Error(`${id} has no transcript.`);
    return found;
  }

  /** Crashes what runs in front in a pane. */
  async killForeground(pane: string): Promise<void> {
    const pid = (await this.tmux("display-message", "-p", "-t", pane, "#{pane_pid}")).trim();
    const group = Number(await run("ps", ["-o", "tpgid=", "-p", pid], this.env));
    if (!(group > 1)) throw new Error(`Nothing runs in ${pane}.`);
    process.kill(-group, "SIGKILL");
    await run("sh", ["-c", 'while ps -o stat= -p "$0" | grep -qv Z; do sleep 0.02; done', `${group}`], this.env);
  }

  async screen(pane: string): Promise<string> {
    // The last word is from the hostile configuration's hook.
    return (await this.tmux("capture-pane", "-pJ", "-t", pane)).replace(/\s*surprise$/, "");
  }

  /** The CLIs start daemons that outlive tmux. Ours are those whose HOME is this machine's. */
  async stop(): Promise<void> {
    await this.tmux("kill-server").catch(() => undefined);
    this.model.stop();
    // One that is ended may just have started another.
    for (let found = true; found;) {
      found = false;
      for (const pid of (await run("ps", ["-A", "-o", "pid="], this.env)).trim().split(/\s+/).map(Number)) {
        if ((await procfs.environment(pid)).HOME !== this.home) continue;
        found = true;
        try {
          process.kill(pid, "SIGKILL");
        } catch {
          // It has just ended by itself.
        }
      }
    }
    await rm(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}
