import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { spawn as spawnOnTerminal } from "node-pty";
import { describe, expect, onTestFinished, test } from "vitest";
import { ROOT } from "../harness/machine.ts";
import { AGENTS, latch, useWorld } from "../harness/suite.ts";
import { EXECUTABLE, until } from "../harness/world.ts";

const world = useWorld();
const oneLine = (cause: string) => ({
  code: 1,
  stdout: "",
  stderr: expect.stringMatching(new RegExp(`^tmuster: .*${cause}.*\n$`)),
});
const json = async (...args: string[]) => JSON.parse((await world.cli([...args, "--json"])).stdout);

/** Starts a command that goes on printing. */
function follow(...args: string[]) {
  const child = spawn(process.execPath, [EXECUTABLE, ...args], { env: world.env });
  onTestFinished(() => void child.kill());
  let printed = "";
  child.stdout.on("data", (data) => (printed += data));
  return (wanted: string) =>
    until(
      () => printed.includes(wanted),
      () => `${wanted} in:\n${printed}`,
    );
}

function onTerminal(...args: string[]) {
  const pty = spawnOnTerminal(process.execPath, [EXECUTABLE, ...args], { env: world.env, cols: 90, rows: 25 });
  let printed = "";
  pty.onData((data) => (printed += data));
  const exit = new Promise((resolve) => pty.onExit(({ exitCode }) => resolve(exitCode)));
  return { pty, exit, shows: (wanted: string) => until(() => printed.includes(wanted), wanted) };
}

describe.each(AGENTS)("with %s", (agent) => {
  test("a script starts a session, talks to it, reads it and stops it", async () => {
    world.project("api");
    const watched = follow("watch");
    expect(await json("new", "api", "--preset", agent, "--cwd", world.remote ? "~/api/" : "api/")).toMatchObject({
      name: "api",
      agent,
      folder: "~/api",
    });
    expect(await world.cli(["send", `${world.nodeName}/api`, "- hello", "--wait"])).toEqual({
      code: 0,
      stdout: "Reply to: - hello\n",
      stderr: "",
    });
    const followed = follow("chat", "api", "--follow");
    await followed("> - hello");

    const reply = latch();
    world.model.on("from stdin", [{ wait: reply, text: "Got it." }]);
    expect((await world.cli(["send", "api", "-"], { input: "\ufefffrom stdin\r\n" })).stdout).toBe("delivered\n");
    await watched(`${world.nodeName}/api  working`);
    expect(await world.cli(["wait", "api", "--timeout", "1"])).toEqual(oneLine("not done after 1 s"));
    reply.open();
    const { conversation, reason } = await json("wait", "api");
    expect(reason).toBe("done");
    await followed("Got it.");
    expect((await world.cli(["ls"])).stdout).toMatch(
      new RegExp(`api +${world.nodeName} +${agent} +review \\(done\\) +~/api +Got it\\.`),
    );
    expect((await world.cli(["chat", "api", "--last", "2"])).stdout).toBe("> from stdin\n\nGot it.\n");
    expect((await json("ls")).sessions).toMatchObject([{ status: "idle" }]);

    const file = world.transcript(conversation.id);
    expect((await json("transcript", file, "--last", "1")).entries).toMatchObject([{ text: "Got it." }]);
    expect(await json("transcript", file, "--summary")).toMatchObject({
      agent,
      conversationId: conversation.id,
      prompts: 2,
      lastTurn: "complete",
    });
    await world.cli(["rename", "api", "v1.2"]);
    expect((await world.cli(["stop", "v1.2"])).stdout).toBe("Stopped v1.2.\n");
    await watched(`${world.nodeName}/v1.2  ended`);
  });
});

test("stopping a hand-started session asks first, unless it is adopted", async () => {
  for (const name of ["feat/login", "other"]) await world.byHand(name).then(world.session.bind(world));
  expect(await world.cli(["stop", "feat/login"])).toEqual(oneLine("not started by tmuster.*--yes"));
  for (const [answer, code] of [
    ["\r", 1],
    ["y\r", 0],
  ] as const) {
    const asking = onTerminal("stop", "feat/login");
    await asking.shows("[y/N]");
    asking.pty.write(answer);
    expect(await asking.exit).toBe(code);
  }
  expect((await json("adopt", "other")).managed).toBe(true);
  expect((await world.cli(["stop", "other"])).code).toBe(0);
  expect((await json("ls")).sessions).toEqual([]);
});

test("attach is a live terminal, and leaving it leaves the session running", async () => {
  await world.cli(["new", "sh", "--preset", "shell"]);
  const attached = onTerminal("attach", "sh");
  await attached.shows("$");
  attached.pty.write("stty size; sleep 100\r");
  await attached.shows("25 90");
  attached.pty.write("\x1d");
  expect(await attached.exit).toBe(0);
  await world.cli(["interrupt", "sh"]);
  await until(async () => (await world.cli(["output", "sh", "--lines", "2"])).stdout.startsWith("^C"));
});

test("a failure is one line, or one JSON object, and a non-zero exit", async () => {
  const port = new URL(world.url).port;
  const elsewhere = { TMUSTER_STATE_DIR: "~/other-state" };
  const cases: [string[], string, object?][] = [
    [["send", "nobody", "hi"], "no session nobody"],
    [["new", "x", "--cwd", "~/missing"], "does not exist"],
    [["output", "x", "--lines", "many"], "whole number"],
    [["frobnicate"], "unknown command"],
    [["transcript", "~/.bashrc"], "not a transcript of Claude Code, Codex, or Gemini"],
    [["transcript", "missing.jsonl"], "does not exist"],
    [["ls"], "No hub is running", elsewhere],
    [["ls"], "Sign in", { TMUSTER_URL: `localhost:${port}/`, TMUSTER_AUTH_TOKEN: "wrong" }],
    [["hub", "--port", "0"], "another tmuster is using it"],
    [["hub", "--port", port], `Port ${port} is taken.*--port`, elsewhere],
    [["hub", "--port", "0"], "tmux is not on the PATH.*install", { ...elsewhere, PATH: "/nonexistent" }],
    [
      ["hub", "--port", "0", "--host", "0.0.0.0"],
      "24 or more random",
      { ...elsewhere, TMUSTER_AUTH_TOKEN: "a".repeat(40) },
    ],
  ];
  for (const [args, cause, env] of cases)
    expect(await world.cli(args, { env }), args.join(" ")).toEqual(oneLine(cause));
  expect(JSON.parse((await world.cli(["stop", "nobody", "--json"])).stderr)).toMatchObject({
    error: { code: "no_session" },
  });
  expect(readFileSync(join(world.home, "other-state/auth-token"), "utf8")).toMatch(/^[\w-]{32}\n$/);
});

test("doctor names the CLIs that a launch would run, and fails without tmux", async () => {
  const { checks } = await json("doctor");
  expect(checks.map(({ state }: { state: string }) => state)).toEqual(Array(9).fill("ok"));
  expect(JSON.stringify(checks)).toMatch(/\(Claude Code\) at [^"]*test\/clis/);
  expect(await world.cli(["doctor"], { env: { PATH: "/nonexistent" } })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^fail +tmux/),
  });
});

test("npm start without tmux gives one line with the remedy", async () => {
  const start = spawn(process.execPath, [join(ROOT, "scripts/start.js")], {
    env: { ...world.env, PATH: "/nonexistent" },
  });
  expect((await start.stderr.toArray()).join("")).toMatch(/^tmuster: tmux is not on the PATH\. Install .*\n$/);
});
