import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { run } from "../../shared/server/programs.ts";
import { type MachineOptions, ROOT } from "../harness/machine.ts";
import { refusal } from "../harness/suite.ts";
import { until, World } from "../harness/world.ts";

async function scratch(options?: MachineOptions) {
  const world = await new World({ ...options, remote: false }).start();
  onTestFinished(() => world.stop());
  const cli = (line: string, env = {}) =>
    world.cli(line.split(" "), { env: { TMUSTER_AUTH_TOKEN: world.token, ...env } });
  const json = async (line: string, env = {}) => {
    const { stdout, stderr } = await cli(`${line} --json`, env);
    return JSON.parse(stdout || stderr);
  };
  const names = async () =>
    (await world.tmux("list-sessions", "-F", "#S").catch(() => ""))
      .split("\n")
      .filter((name) => name && !name.includes("control"));
  const output = (role: string) => readFileSync(join(world.env.TMUSTER_STATE_DIR, `logs/${role}-output.log`), "utf8");
  const alive = async (pid: number) =>
    /^\s*[^Z\s]/.test(await run("ps", ["-o", "stat=", "-p", `${pid}`], world.env).catch(() => ""));
  return { world, cli, json, names, output, alive };
}

async function takePort(port = 0) {
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { server, port: server.address().port };
}

test("a detached hub starts a hostile tmux, shows no secret, comes back after a crash, and stops no agent", async () => {
  const { world, cli, json, names, output, alive } = await scratch({ hostile: true });
  const { url, loginUrl, session } = await json("hub --detach --port 0");
  world.url = url;
  expect(session).toBe("tmuster-hub");
  const own = await world.session("tmuster-hub", ({ kind }) => kind === "system");
  await world.api.launch({ name: "work", preset: "shell", cwd: world.home });
  await expect(world.api.stop({ s: own.id })).rejects.toEqual(refusal(409, "own_session"));

  const first = await json("hub status");
  expect(first).toMatchObject({ state: "running", mode: "detached", url, restarts: 0 });
  process.kill(first.pid, "SIGKILL");
  await until(async () => (await json("hub status")).restarts === 1 && (await world.api.listSessions()));
  const second = await json("hub status");
  expect(second).toMatchObject({ url, supervisor: first.supervisor, lastExit: { signal: "SIGKILL" } });
  expect(output("hub")).toMatch(/ended with signal SIGKILL after \d+ s/);

  const seen = [
    output("hub"),
    await world.screen(own.tmux.pane),
    await world.tmux("show-environment", "-g", ";", "show-environment", "-t", "=tmuster-hub"),
    await run("ps", ["-ww", "-o", "args=", "-p", `${second.pid},${second.supervisor}`], world.env),
  ].join("\n");
  for (const secret of [world.token, loginUrl.split("/").at(-1)]) expect(seen).not.toContain(secret);

  // Another state folder on the same server. Its child must not outlive a supervisor that is killed.
  const other = { TMUSTER_STATE_DIR: "other state" };
  expect((await json("hub --detach --port 0", other)).session).toBe("tmuster-hub-2");
  const { pid, supervisor } = await json("hub status", other);
  process.kill(pid, "SIGSTOP");
  process.kill(supervisor, "SIGKILL");
  await until(async () => !(await alive(pid)));

  expect(await json("hub stop")).toEqual({ stopped: true });
  expect(await alive(second.pid)).toBe(false);
  expect(await cli("hub status")).toMatchObject({ code: 3, stdout: expect.stringContaining("No hub is running") });
  await until(async () => `${await names()}` === "work");
});

test("a detached node fails with its own cause, pairs, and keeps its state folder between restarts", async () => {
  const { world, cli, json, names, output, alive } = await scratch();
  const { server, port } = await takePort();
  const failed = await cli(`node --detach --port ${port}`);
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringMatching(/^tmuster: Port \d+ is taken.*\n$/) });
  await until(async () => (await names()).length === 0);
  server.close();

  const { code } = await json(`node --detach --pair --port ${port}`);
  expect(code).toMatch(/^tmuster1:/);
  expect(output("node") + (await world.screen("=tmuster-node:"))).not.toContain(code.slice(9));
  const { pid, supervisor } = await json("node status");
  process.kill(supervisor, "SIGSTOP");
  process.kill(pid, "SIGKILL");
  await until(async () => !(await alive(pid)));
  // Its other threads hold the port for a moment longer.
  await until(() => takePort(port));
  process.kill(supervisor, "SIGCONT");
  await until(async () => (await json("node status")).lastExit?.cause?.includes("is taken"));
  for (const line of ["hub --port 0", "node --detach --port 0"])
    expect((await cli(line)).stderr).toContain("another tmuster is using it");
  await until(() => /again in 0.25 s[^]*again in 0.5 s[^]*again in 1 s/.test(output("node")));
  expect(await json("hub stop")).toEqual({ stopped: false });

  await world.tmux("kill-session", "-t", "=tmuster-node");
  await until(async () => (await json("node status")).state === "stopped");
});

test("stop ends a hub in the foreground, and never signals a process that has its pid later", async () => {
  const { world, json } = await scratch();
  await world.startHub();
  expect(await json("hub status")).toMatchObject({ mode: "foreground", pid: world.process.pid, url: world.url });
  const ended = once(world.process, "exit");
  await json("hub stop");
  expect(await ended).toEqual([0, null]);

  const heir = spawn("sleep", ["60"], { env: world.env });
  const path = join(world.env.TMUSTER_STATE_DIR, "run.json");
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), pid: heir.pid }));
  expect(await json("hub stop")).toEqual({ stopped: false });
  expect(heir.signalCode).toBe(null);
});

test.runIf(process.platform === "linux")("fault 35: a service holds no token, and tmux outlives it", async () => {
  const { world, cli, json, names, alive } = await scratch();
  const standIn = (name: string, line: string) => chmodSync(world.write(`bin/${name}`, `#!/bin/sh\n${line}\n`), 0o755);
  standIn("systemctl", `exec node '${ROOT}/test/harness/systemctl.js' "$@"`);
  standIn("systemd-run", `echo "$@" >> ~/scopes; while [ "$1" != -- ]; do shift; done; shift; exec "$@"`);
  world.env.PATH = `${world.home}/bin:${world.env.PATH}`;
  world.env.TMUSTER_STATE_DIR += ` 100% "odd" $HOME`;
  const unit = join(world.home, ".config/systemd/user/tmuster-hub.service");
  const { port } = await takePort();
  expect((await cli(`service install --port ${port}`)).stderr).toContain("is taken");
  expect(existsSync(unit)).toBe(false);

  const { stdout } = await cli("service install hub --port 0");
  expect(stdout).toMatch(/enable-linger[^]*#\/login\//);
  expect(readFileSync(unit, "utf8")).not.toContain(world.token);
  expect(statSync(join(world.env.TMUSTER_STATE_DIR, "hub-service.json")).mode & 0o077).toBe(0);
  const first = await json("hub status");
  expect(first.mode).toBe("service");
  world.url = first.url;
  await world.api.launch({ name: "work", preset: "shell", cwd: world.home });
  expect(readFileSync(join(world.home, "scopes"), "utf8")).toMatch(/^--user --scope .* -- \S*tmux /);

  expect((await cli("service uninstall", { TMUSTER_STATE_DIR: "other" })).stderr).toContain("another state folder");
  world.url = (await json("service install --port 0")).url;
  expect(await alive(first.pid)).toBe(false);
  await world.session("work");
  expect(await json("service uninstall")).toEqual({ removed: [unit] });
  expect((await json("hub status")).state).toBe("stopped");
  expect(await names()).toEqual(["work"]);
});
