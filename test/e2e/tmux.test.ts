import { spawn } from "node:child_process";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { procfs } from "../../node/processes/procfs.ts";
import { psProcesses } from "../../node/processes/ps.ts";
import { findTmux } from "../../node/tmux/program.ts";
import { Tmux } from "../../node/tmux/tmux.ts";
import { view } from "../harness/sockets.ts";
import { useWorld } from "../harness/suite.ts";
import { until } from "../harness/world.ts";

const world = useWorld();
const connection = async () => new Tmux(await findTmux(world.env, world.socket), world.env, { info() {}, error() {} });
const sessions = () => world.tmux("list-sessions", "-F", "#{session_name}");

describe("the user's tmux server survives", () => {
  test("connections made while sessions come and go", async () => {
    await world.byHand("precious");
    await world.stopHub();
    const loop = 'while tmux -S "$0" new-session -d -s churn cat -; do tmux -S "$0" kill-session -t =churn; done';
    const churn = spawn("sh", ["-c", loop, world.socket], { env: world.env });
    onTestFinished(() => void churn.kill());
    for (let count = 0; count < 100; count++) {
      const tmux = await connection();
      await tmux.join();
      expect(tmux.connected).toBe(true);
      tmux.stop();
    }
    churn.kill();
    expect(await sessions()).toContain("precious");
  });

  test("a hub that is killed with terminals open, which leaves nothing behind", async () => {
    await world.byHand("precious");
    for (let count = 0; count < 5; count++) {
      await Promise.all([1, 2, 3].map(async () => (await view(world, "precious", 80, 24)).shows("$")));
      await world.stopHub("SIGKILL");
      await expect.poll(sessions, { timeout: 10_000 }).toBe("precious");
      await expect.poll(() => world.tmux("list-clients"), { timeout: 10_000 }).toBe("");
      await world.startHub();
    }
  });

  test("two windows of one session stopped at once", async () => {
    await world.byHand("precious");
    const cwd = world.project("pair");
    const panes = [
      await world.byHand("pair", cwd, "claude"),
      await world.tmux("new-window", "-dP", "-F", "#{pane_id}", "-t", "=pair:", "-c", cwd, "claude"),
    ];
    const both = await Promise.all(panes.map((pane) => world.session(pane, ({ agent }) => agent === "claude")));
    await Promise.all(both.map(({ id }) => world.api.stop({ s: id })));
    expect(await sessions()).toContain("precious");
  });
});

test("any text passes through a tmux command unchanged", async () => {
  const tmux = await connection();
  onTestFinished(() => tmux.stop());
  await world.byHand("precious");
  await tmux.join();
  const unit = fc.constantFrom(..."~$\\\"';#{}%- \n\t\ré日🙂a0", "%end 1 1 1", "${HOME}");
  const roundTrip = async (text: string) => {
    await tmux.run(["set-buffer", "-b", "test", "--", text]);
    expect(await world.tmux("set-buffer", "-a", "-b", "test", ".", ";", "show-buffer", "-b", "test")).toBe(`${text}.`);
  };
  await fc.assert(fc.asyncProperty(fc.string({ unit, minLength: 1 }), roundTrip), { seed: 1, numRuns: 100 });
});

test("ps, which stands in where there is no /proc, sees a pane as /proc does", async () => {
  const pane = await world.byHand("processes");
  await world.type(pane, "sleep 100 & MARK=1 sleep 200");
  const root = Number(await world.tmux("display-message", "-p", "-t", pane, "#{pane_pid}"));
  const seen = await until(async () => {
    const all = await procfs.inPane(root);
    return all.filter(({ argv }) => argv[0] === "sleep").length === 2 && all;
  });
  const ps = psProcesses(world.env);
  const alike = seen.map(({ pid, argv, foreground, startedAt }) => ({
    pid,
    argv,
    foreground,
    startedAt: expect.closeTo(startedAt, -4),
  }));
  expect(await ps.inPane(root)).toMatchObject(alike);
  expect(seen.map(({ foreground }) => foreground)).toEqual([false, false, true]);
  expect(await ps.environment(seen[2]!.pid)).toMatchObject({ MARK: "1", HOME: world.home });
});
