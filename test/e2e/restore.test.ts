import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { run } from "../../shared/server/programs.ts";
import { AGENTS, latch, useWorld } from "../harness/suite.ts";
import { until } from "../harness/world.ts";

const world = useWorld({ hostile: true });
const lostNames = async () => (await world.api.listLost()).sessions.map(({ name }) => name);
const names = async () => (await world.api.listSessions()).sessions.map(({ name }) => name).sort();
const prompts = async (s: string) =>
  (await world.api.chat({ s })).entries.filter(({ kind }) => kind === "user").map(({ text }) => text);
const states = (stdout: string) =>
  Object.fromEntries(JSON.parse(stdout).outcomes.map(({ name, state }) => [name, state]));

test("agents come back on their conversations with their options, and no prompt is sent again", async () => {
  const busy = latch();
  world.model.on("First", [{ text: "Done." }]);
  world.model.on("Long", [{ text: "Begun.", hold: busy }]);
  world.model.on("After", [{ text: "Back." }]);
  await Promise.all([
    ...AGENTS.map((agent) => world.launch(agent, agent, { prompt: "First", effort: "low" })),
    world.api.launch({ name: "line", cwd: world.project("line"), command: "claude First" }),
    world.launch("unused", "claude"),
  ]);
  const used = [...AGENTS, "line"];
  const before = await Promise.all(used.map((name) => world.session(name, ({ reason }) => reason === "done")));
  await world.api.send({ s: "codex", text: "Long" });
  await world.entry("codex", ({ text }) => text === "Long");
  expect((await world.api.send({ s: "codex", text: "/compact" })).state).toBe("queued");
  await world.tmux("kill-server");
  await world.nodeIs(world.nodeName, ({ lost }) => lost === 4);
  busy.open();

  const twice = await Promise.all([1, 2].map(() => world.cli(["restore", "--yes"])));
  expect(twice.map(({ code, stderr }) => [code, stderr])).toEqual([
    [0, ""],
    [0, ""],
  ]);
  expect(await names()).toEqual(["claude", "codex", "line", "unused"]);
  for (const { name, cwd, conversation, id } of before) {
    const session = await world.talk(name, "After");
    expect(session).toMatchObject({ cwd, managed: true, conversation: { id: conversation.id } });
    expect(session.id).not.toBe(id);
    expect(await prompts(name)).toEqual(["First", ...(name === "codex" ? ["Long"] : []), "After"]);
    expect((await world.api.chat({ s: name })).entries.some(({ topic }) => topic === "compaction")).toBe(false);
    const pid = await world.tmux("display-message", "-p", "-t", session.tmux.pane, "#{pane_pid}");
    if (name !== "line") expect(await run("ps", ["-ww", "-o", "args=", "-p", pid], world.env)).toMatch(/effort.*low/);
  }
  await world.talk("unused", "After");

  // Lost again, and resumed by hand before the restore.
  for (const s of ["codex", "line", "unused"]) await world.api.stop({ s });
  await world.tmux("kill-server");
  await world.nodeIs(world.nodeName, ({ lost }) => lost === 1);
  await world.byHand("mine", before[0].cwd, "claude", `--resume=${before[0].conversation.id}`);
  await world.session("mine", ({ conversation }) => conversation);
  expect(states((await world.cli(["restore", "--json"])).stdout)).toEqual({ claude: "running" });
  expect(await names()).toEqual(["mine"]);
});

test("after a reboot, only what was managed and open is restored, and what cannot be stays restorable", async () => {
  const folder = world.project("moved");
  for (const name of ["stopped", "closed", "unwanted", "taken"])
    await world.api.launch({ name, preset: "shell", cwd: "~" });
  await world.api.launch({ name: "moved", preset: "shell", cwd: folder });
  await world.api.launch({ name: "job", command: "echo ran >> runs; wc -l < runs; cat", cwd: "~" });
  await world.byHand("adopted", world.project("there"));
  await world.byHand("stranger");
  await world.api.adopt({ name: "adopted" });
  await world.api.rename({ s: "adopted", name: "v1.2 é" });
  await world.api.stop({ s: "stopped" });
  await world.tmux("kill-session", "-t", "=closed");
  await until(async () => !(await names()).includes("closed"));
  await world.stopHub("SIGKILL");
  await world.tmux("kill-server");
  renameSync(folder, `${folder}.away`);
  await world.startHub();
  await world.byHand("taken");

  expect(await lostNames()).toEqual(["job", "moved", "taken", "unwanted", "v1.2 é"]);
  expect((await world.cli(["restore", "--dismiss", "unwanted"])).code).toBe(0);
  const { code, stdout } = await world.cli(["restore"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^(far\/)?job: not restored.*--yes.*echo ran >> runs/m);
  expect(stdout).toContain(`Folder ${folder} does not exist`);
  expect(await names()).toEqual(["taken", "taken-2", "v1.2 é"]);
  expect((await world.session("v1.2 é")).cwd).toBe(join(world.home, "there"));

  renameSync(`${folder}.away`, folder);
  expect(states((await world.cli(["restore", "--yes", "--json"])).stdout)).toEqual({
    job: "restored",
    moved: "restored",
  });
  await until(async () => (await world.api.output({ s: "job" })).output.trim() === "2");
  expect((await world.cli(["restore"])).stdout).toBe("There is nothing to restore.\n");
});

test("an agent whose server lives on out of reach is not started twice, and is found again", async () => {
  const { id } = await world.launch("alive", "claude");
  const server = Number(await world.tmux("display-message", "-p", "#{pid}"));
  await world.stopHub();
  await until(async () => !(await world.tmux("list-sessions")).includes("tmuster-control"));
  rmSync(world.socket);
  await world.startHub();
  expect((await world.api.restore({})).outcomes).toMatchObject([
    { state: "failed", reason: expect.stringContaining("running outside") },
  ]);
  // tmux makes its socket again.
  process.kill(server, "SIGUSR1");
  expect(await world.session("alive")).toMatchObject({ id, managed: true });
  expect(await lostNames()).toEqual([]);
});
