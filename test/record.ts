/** Records screens and transcript records from the pinned CLIs into `fixtures/<agent>/<version>/`. Run it with tsx, naming some or none. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { adapters } from "../node/agents/index.ts";
import { viewPane } from "../node/tmux/panes.ts";
import { findTmux } from "../node/tmux/program.ts";
import { Tmux } from "../node/tmux/tmux.ts";
import { Transcript } from "../node/transcripts/transcript.ts";
import { run } from "../shared/server/programs.ts";
import { startWorld, until } from "./harness/world.ts";

const world = await startWorld();
const tmux = new Tmux(await findTmux(world.env, world.socket), world.env, console);
/** Of the same length, so that no screen's layout changes. */
const anonymous = (text: string) => text.replaceAll(world.root.slice(-6), "sample");
world.model.on("work", [{ think: "Hm.", tools: [{ read: "a.txt" }] }, { text: "Worked." }]);
world.model.on("fail", [{ fail: "error" }]);
world.model.on("risky", [{ tools: [{ shell: "touch made", approval: true }] }]);
world.model.on("endless", [{ text: "On and on.\n\n", hold: new Promise(() => {}) }]);

try {
  for (const adapter of adapters.filter(({ id }) => process.argv.length < 3 || process.argv.includes(id))) {
    const version = /\d+\.\d+\.\d+/.exec(await run(adapter.program, ["--version"], world.env))![0];
    const folder = join(import.meta.dirname, "fixtures", adapter.id, version);
    mkdirSync(folder, { recursive: true });
    const screens: Record<string, unknown> = {};
    for (const width of [45, 120]) {
      const session = await world.launch(`${adapter.id}-${width}`, adapter.id, {
        cwd: world.project("project", { "a.txt": "one\n" }),
      });
      const [s, { pane }] = [session.id, session.tmux];
      await tmux.join();
      await world.tmux("resize-window", "-t", pane, "-x", `${width}`, "-y", "30");
      /** The name starts with the kind of screen that it is. */
      const record = async (name: string, sign: string) => {
        await until(async () => (await world.screen(pane)).includes(sign), sign);
        screens[`${name}, ${width} columns`] = { ...(await viewPane(tmux, pane)), pid: 0 };
      };
      await world.talk(s, "work");
      await record("ready after a turn", "Worked.");
      await world.talk(s, "fail");
      await record("ready after an error", "refuses");
      await world.api.send({ s, text: "risky" });
      await record(
        "dialog for a command",
        adapter.id === "claude" || adapter.id === "codex" ? "to cancel" : "Allow once",
      );
      await until(async () => (await world.api.interrupt({ s })).status === "idle");
      await world.api.send({ s, text: "endless" });
      await record("ready while working", "On and on.");
      const { conversation } = await world.api.interrupt({ s });
      for (const [name, text] of [
        ["of one letter", "Z"],
        ["like an option", "\n1. Yes"],
        ["taller than the box", `${"\nline".repeat(60)}\nlast`],
      ]) {
        for (const piece of text!.match(/\n?[^\n]+/g)!)
          await world.tmux("set-buffer", "--", piece, ";", "paste-buffer", "-dp", "-t", pane);
        await record(`draft ${name}`, text!.split("\n").at(-1)!);
      }
      const path = adapter.journal
        ? `${world.home}/.local/share/opencode/opencode.db#${conversation!.id}`
        : world.transcript(conversation!.id);
      const { source } = new Transcript(adapter, path);
      const lines = [];
      for await (const { text = "{}" } of source.lines(0, await source.size())) lines.push(text);
      // The records that say nothing are mostly the CLI's own prompts, which are not ours to publish.
      const telling = lines.filter((line) =>
        adapter.decode(JSON.parse(line), path).some(({ type }) => /entry|result|action|turn|usage/.test(type)),
      );
      writeFileSync(join(folder, "records.jsonl"), anonymous(`${telling.join("\n")}\n`));
    }
    writeFileSync(join(folder, "screens.json"), anonymous(`${JSON.stringify(screens, null, 1)}\n`));
  }
} finally {
  tmux.stop();
  await world.stop();
}
