import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { EventFrame } from "../../shared/model/frames.ts";
import { PINNED_CLIS } from "../harness/machine.ts";
import { listen } from "../harness/sockets.ts";
import { refusal, useWorld } from "../harness/suite.ts";
import { ENVIRONMENTS, until } from "../harness/world.ts";

describe.each(ENVIRONMENTS)("sessions, with $setting", ({ hostile }) => {
  const world = useWorld({ hostile, env: { CLAUDECODE: "1", CLAUDE_CODE_CHILD_SESSION: "1", FROM_NODE: "a b;$x" } });
  const names = async () => (await world.hub.listFleet()).sessions.map(({ name }) => name).sort();
  const shows = (s: string, text: string) =>
    until(async () => (await world.api.output({ s })).output.includes(text), text);

  test("a session is pushed when tmux starts after the hub, and again when tmux restarts", async () => {
    expect(existsSync(world.socket)).toBe(false);
    const { frames, close } = await listen<EventFrame>(world, "/ws/events");
    expect(frames).toMatchObject([{ type: "snapshot", sessions: [] }]);
    const pushed = (name: string) =>
      until(() => frames.find((frame) => frame.type === "session" && frame.session.name === name));

    await world.byHand("first");
    await pushed("first");
    const { id, tmux } = await world.session("first");
    await world.tmux("kill-server");
    await until(() => frames.some((frame) => frame.type === "removed" && frame.id === id));
    await until(() => world.byHand("second"));
    await pushed("second");

    // Fault 1: the new server uses the same pane id again.
    expect((await world.session("second")).tmux.pane).toBe(tmux.pane);
    await expect(world.api.stop({ s: id })).rejects.toEqual(refusal(404, "no_session"));
    expect((await world.hub.listEvents()).events.map(({ change }) => change.type)).toContain("removed");
    close();
  });

  test("fault 1: a name never matches by prefix", async () => {
    await world.byHand("api-2");
    await expect(world.api.stop({ s: "api" })).rejects.toEqual(refusal(404, "no_session"));
    await expect(world.api.send({ s: "api", text: "ls" })).rejects.toEqual(refusal(404, "no_session"));
    expect(await names()).toEqual(["api-2"]);
  });

  test("faults 2 and 3: odd names stay as typed, and reach only their own session", async () => {
    const odd = [
      "v1.2",
      "v1_2",
      "a:b",
      "x#{pid}",
      "$HOME",
      "中文 名",
      ".claude",
      "-t",
      "50%",
      "%0",
      "a;",
      "=a",
      "q?x=1",
    ];
    for (const name of odd) expect((await world.api.launch({ name, cwd: "~", preset: "shell" })).name).toBe(name);
    await expect(world.api.launch({ name: " v1.2 ", cwd: "~", preset: "shell" })).rejects.toEqual(
      refusal(409, "name_taken"),
    );
    for (const [index, s] of odd.entries()) {
      await world.api.stop({ s });
      expect(await names()).toEqual(odd.slice(index + 1).sort());
    }
  });

  test("faults 2 and 39: a folder's name stays a name", async () => {
    for (const name of ["C#Sharp", "a##b #[x] #{pid}", `it's "$(touch pwned)";`, "日本語\ttab", "two\nlines", "~"]) {
      const cwd = world.project(`odd/${name}`);
      const { id } = await world.api.launch({ cwd: `${cwd}/`, command: "pwd > here; exec cat" });
      await until(() => readFileSync(join(cwd, "here"), "utf8") === `${cwd}\n`, name);
      await world.session(id, (session) => session.cwd === cwd);
    }
    expect(existsSync(join(world.home, "pwned"))).toBe(false);
  });

  test("a launch that cannot work is refused with its cause, and starts nothing", async () => {
    const cases = [
      [{ cwd: "~/missing", preset: "shell" }, "Folder ~/missing does not exist."],
      [{ cwd: "~/.bashrc", preset: "shell" }, "is not a folder"],
      [{ cwd: "relative", preset: "shell" }, "must start with / or ~/"],
      [{ cwd: "~" }, "Give either a preset"],
      [{ cwd: "~", preset: "vim" }, "preset"],
      [{ cwd: "~", preset: "shell", model: "opus" }, "model needs an agent's preset"],
      [{ cwd: "~", preset: "claude", mode: "yolo" }, "no permission mode yolo"],
      [{ cwd: "~", preset: "claude", model: "--help" }, "model must be one word"],
      [{ cwd: "~", preset: "shell", name: "a/b" }, "name cannot hold a slash"],
      [{ cwd: "~", preset: "shell", name: "tmuster-hub" }, "cannot start with tmuster-"],
    ] as const;
    for (const [launch, cause] of cases) {
      await expect(world.api.launch(launch)).rejects.toMatchObject({
        status: 400,
        message: expect.stringContaining(cause),
      });
    }
    expect(await names()).toEqual([]);
  });

  test("fault 4: a created session outlives the user's settings, and a send skips synchronised neighbours", async () => {
    const { tmux } = await world.api.launch({ name: "kept", cwd: "~", preset: "shell" });
    const neighbour = await world.tmux("split-window", "-dP", "-F", "#{pane_id}", "-t", tmux.pane, "cat > neighbour");
    await world.tmux("set-option", "-w", "-t", tmux.pane, "synchronize-panes", "on");
    await shows("kept", "$");
    expect(await world.api.send({ s: "kept", text: "echo $((6*7))" })).toMatchObject({ state: "delivered" });
    await shows("kept", "42");
    await world.type(neighbour, "only this");
    expect(await until(() => readFileSync(join(world.home, "neighbour"), "utf8"))).toBe("only this\n");
  });

  test("fault 5: a launch gets the node's environment, less secrets and agents' markers", async () => {
    // This server is the user's, started from inside an agent.
    await world.byHand("desk");
    await world.tmux("set-environment", "-g", "CLAUDECODE", "1", ";", "set-environment", "-gu", "FROM_NODE");
    await world.api.launch({ name: "env", cwd: "~", command: "env; echo end" });
    await shows("env", "end");
    const { output } = await world.api.output({ s: "env" });
    expect(output).toContain("FROM_NODE=a b;$x");
    expect(output).not.toMatch(/CLAUDECODE|CHILD_SESSION|TMUSTER_AUTH_TOKEN/);
    expect(await world.tmux("show-environment", "-g")).not.toContain(world.token);
  });

  test("fault 34: a command that fails to start leaves its output readable", async () => {
    await world.api.launch({ name: "broken", cwd: "~", command: "no-such-cli" });
    await world.session("broken", ({ status, reason }) => status === "review" && reason === "exited");
    expect((await world.api.chat({ s: "broken" })).pane).toContain("no-such-cli: command not found");
    // tmux 3.3 would crash on this paste.
    await expect(world.api.send({ s: "broken", text: "hello" })).rejects.toEqual(refusal(409, "agent_exited"));
    expect(await world.api.toShell({ s: "broken" })).toMatchObject({ agent: "shell", status: "idle" });
    await world.api.send({ s: "broken", text: "echo $((6*7))" });
    await shows("broken", "42");
  });

  test("each agent's pane is a session, and stopping one closes only that pane", async () => {
    const cwd = world.project("many");
    const shell = await world.byHand("work", cwd);
    await world.session("work", ({ agent }) => agent === "shell");
    const open = (...args: string[]) => world.tmux(...args, "-dP", "-F", "#{pane_id}", "-c", cwd, "claude");
    const [one, two] = [
      await open("new-window", "-t", "=work:", "-n", "review"),
      await open("split-window", "-t", shell),
    ];
    await until(async () => `${await names()}` === `work-p${two.slice(1)},work:review`, names);

    expect(await world.api.adopt({ name: "work:review" })).toMatchObject({ managed: true, agent: "claude" });
    expect(await world.api.rename({ s: "work:review", name: "審査" })).toMatchObject({
      name: "審査",
      tmux: { session: "work" },
    });
    await world.api.stop({ s: (await world.session(two, ({ managed }) => !managed)).id });
    expect((await world.tmux("list-panes", "-s", "-t", "=work:", "-F", "#{pane_id}")).match(/^%\d+/gm)).toEqual([
      shell,
      one,
    ]);
  });

  test("a lone pane's name follows its tmux session's, both ways", async () => {
    const pane = await world.byHand("before");
    expect((await world.api.rename({ s: "before", name: "v2.0" })).tmux.session).toBe("v2_0");
    await world.tmux("rename-session", "-t", pane, "after");
    await world.session("after");
  });

  test("tmuster's own sessions are visible, and take no messages", async () => {
    await world.byHand("tmuster-hub");
    await world.session("tmuster-hub", ({ kind }) => kind === "system");
    await expect(world.api.send({ s: "tmuster-hub", text: "exit" })).rejects.toEqual(refusal(409, "system_session"));
  });

  test("the folder picker lists, makes and remembers folders", async () => {
    const made = await world.api.makeFolder({ path: "~/picker/new one/" });
    expect(made).toMatchObject({ path: join(world.home, "picker/new one"), folders: [] });
    await world.api.launch({ cwd: made.path, preset: "shell" });
    const listed = await world.api.folders({ path: " ~/picker " });
    expect([listed.folders, listed.recent[0], await names()]).toEqual([["new one"], made.path, ["new one"]]);
    await expect(world.api.makeFolder({ path: "~/.bashrc" })).rejects.toEqual(refusal(409, "not_a_folder"));
  });

  test("the tmux server ends once the user has closed its last session", async () => {
    await world.byHand("last");
    await world.session("last");
    await world.tmux("kill-session", "-t", "=last");
    expect(await until(() => world.tmux("list-sessions").then(() => "", String))).toMatch(/no server|exited/);
  });
});

describe.each(ENVIRONMENTS)("finding a CLI, with $setting", ({ hostile }) => {
  const world = useWorld({ hostile, env: { PATH: "/usr/bin:/bin" } });

  test("fault 34: a CLI is found through the login shell, and a missing one is named", async () => {
    const claude = world.write("nvm/bin/claude", `#!/bin/sh\nexec ${PINNED_CLIS}/claude "$@"\n`);
    chmodSync(claude, 0o755);
    world.write(".bash_profile", "echo Welcome\nexport PATH=~/nvm/bin:/usr/bin:/bin\n");
    const { presets } = await world.api.presets();
    expect(presets.find(({ id }) => id === "claude")?.path).toBe(claude);
    expect((await world.launch("found", "claude")).agent).toBe("claude");
    // A machine may have a codex of its own in /usr/bin, which a test must not run.
    if (presets.find(({ id }) => id === "codex")?.path) return;
    await expect(world.api.launch({ cwd: "~", preset: "codex" })).rejects.toEqual(refusal(409, "not_installed"));
  });
});
