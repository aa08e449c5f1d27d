/** Tailscale is a stand-in. A peer's address that anything connects to is on loopback. */
import { execFile } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, test, type TestContext } from "vitest";
import { readCode } from "../../shared/server/pairing.ts";
import { readTailnet } from "../../shared/server/tailnet.ts";
import { Machine, ROOT } from "../harness/machine.ts";
import { Remote, runCli, startServer } from "../harness/remote.ts";
import { refusal } from "../harness/suite.ts";
import { until, World } from "../harness/world.ts";

const DEVBOX = "127.77.0.2";
const peer = (name: string, address: string, more = {}) => ({
  ID: `n-${name}`,
  HostName: "localhost",
  DNSName: `${name}.otter.ts.net.`,
  OS: "linux",
  TailscaleIPs: [address],
  Online: true,
  ...more,
});
const STATUS = {
  BackendState: "Running",
  TUN: true,
  TailscaleIPs: ["100.90.0.1", "fd7a:115c:a1e0::9"],
  Self: peer("desk", "100.90.0.1"),
  CertDomains: ["desk.otter.ts.net"],
  Peer: { a: peer("devbox", DEVBOX), b: peer("attic", "127.77.0.3", { Online: false }) },
};
const OTHERS = {
  TCP: { 5432: { TCPForward: "127.0.0.1:5432" }, 443: { HTTPS: true } },
  Web: { "desk.otter.ts.net:443": { Handlers: { "/wiki": { Proxy: "http://127.0.0.1:3000" } } } },
};

/** Starts a machine with the stand-in first on its PATH, as a user who is not root. */
async function onTailnet<M extends Machine>(t: TestContext, machine: M, status = {}, more = {}) {
  await machine.start();
  t.onTestFinished(() => machine.stop());
  const program = (name: string, line: string) =>
    chmodSync(machine.write(`bin/${name}`, `#!/bin/sh\n${line}\n`), 0o755);
  for (const name of ["tailscale", "tailscaled", "systemctl", "sudo"])
    program(name, `exec node '${ROOT}/test/harness/tailscale.js' ${name} "$@"`);
  program("id", "echo 1000");
  machine.env.PATH = `${machine.home}/bin:${machine.env.PATH}`;
  const file = machine.write(
    "tailnet.json",
    JSON.stringify({ daemon: true, status: { ...STATUS, ...status }, ...more }),
  );
  const log = machine.write("tailnet.log", "");
  const net = () => JSON.parse(readFileSync(file, "utf8"));
  return Object.assign(machine, {
    net,
    calls: () => readFileSync(log, "utf8"),
    change: (status: object, more = {}) =>
      machine.write("tailnet.json", JSON.stringify({ ...net(), ...more, status: { ...net().status, ...status } })),
    script: (name: string, args: string[] = [], env = {}) =>
      new Promise<{ code: unknown; said: string }>((resolve) =>
        execFile(
          join(ROOT, `tailscale/${name}.sh`),
          args,
          { env: { ...machine.env, ...env }, cwd: machine.home },
          (error, stdout, stderr) => resolve({ code: error?.code ?? 0, said: stdout + stderr }),
        ),
      ),
  });
}

const done = (words: RegExp) => ({ code: 0, said: expect.stringMatching(words) });
const failed = (words: RegExp) => ({ code: 1, said: expect.stringMatching(words) });
const portOf = (url: string) => new URL(url).port;

/** A web server that is not tmuster. */
async function stranger(t: TestContext, host: string) {
  const server = createServer((_, reply) => reply.end("hello"));
  await once(server.listen(0, host), "listening");
  const close = () => void server.close().closeAllConnections();
  t.onTestFinished(close);
  return { port: `${(server.address() as { port: number }).port}`, close };
}

async function freePort(t: TestContext) {
  const { port, close } = await stranger(t, "127.0.0.1");
  close();
  return port;
}

describe.concurrent("Tailscale", () => {
  test("a Tailscale that hangs is given up on, and one that is not installed is absent", async (t) => {
    const machine = await onTailnet(t, new Machine(), {}, { hangs: true });
    const read = (env: Machine["env"]) => readTailnet({ stateFolder: machine.root, env });
    const [tailnet, checked] = await Promise.all([read(machine.env), machine.script("check-node", ["devbox"])]);
    expect(tailnet).toMatchObject({ state: "stopped", problem: expect.stringContaining("did not answer in time") });
    expect(checked).toEqual(failed(/no answer in 10 s/));
    if (!existsSync("/Applications/Tailscale.app")) expect(await read({})).toEqual({ state: "absent", peers: [] });
  });

  test("the hub lists its peers, whatever is odd in the status, and says why it cannot", async (t) => {
    const Peer = {
      ...STATUS.Peer,
      c: peer("guest", "127.77.0.4", { ShareeNode: true }),
      d: peer("bare", "", { TailscaleIPs: null }),
      e: null,
      f: peer("six", "", { DNSName: "", HostName: "Six\x1b[2J", OS: 7, TailscaleIPs: ["fd7a::5", "127.77.0.5"] }),
    };
    const world = await onTailnet(t, new World({ remote: false }), { Peer });
    await world.startHub();
    expect(await world.hub.tailnet()).toEqual({
      state: "running",
      peers: [
        { id: "n-devbox", name: "devbox", address: DEVBOX, os: "linux", online: true },
        { id: "n-six", name: "Six\x1b[2J", address: "127.77.0.5", os: "", online: true },
        { id: "n-attic", name: "attic", address: "127.77.0.3", os: "linux", online: false },
      ],
    });
    expect((await world.cli(["nodes", "peers"])).stdout).toMatch(/^NAME[^\x1b]*attic +127.77.0.3 +linux +offline\n$/);
    expect(new Set(world.calls().trim().split("\n"))).toEqual(new Set(["tailscale status --json"]));
    const headers = { "tailscale-user-login": "owner@example.com" };
    expect((await fetch(`${world.url}/api/tailnet`, { headers })).status).toBe(401);

    for (const [status, more, state, problem] of [
      [{ Peer: null, TailscaleIPs: null, TUN: false }, {}, "running", "only through its SOCKS5"],
      [{ BackendState: "NeedsLogin" }, {}, "stopped", "not signed in"],
      [{ BackendState: "NeedsMachineAuth" }, {}, "stopped", "approval"],
      [{}, { prints: "The GUI failed to start" }, "stopped", "The GUI failed to start"],
      [{}, { daemon: false }, "stopped", "failed to connect to local tailscaled"],
    ] as const) {
      world.change(status, more);
      expect(await world.hub.tailnet()).toEqual({ state, problem: expect.stringContaining(problem), peers: [] });
    }
  });

  test("a code holds the tailnet's address only where a peer would arrive at the node", async (t) => {
    const machine = await onTailnet(t, new Remote(), {}, { serve: OTHERS, rootOnly: true });
    const advertised = async () => readCode(await machine.code()).url;
    expect(await machine.script("expose-node")).toEqual(failed(/No node of/));
    await machine.startNode();
    const port = portOf(machine.url);
    const there = `http://100.90.0.1:${port}`;
    expect((await machine.cli(["node", "--pair"])).stdout).toContain(`at ${machine.url}. Only this machine`);

    const { said } = await machine.script("expose-node");
    expect(readCode(/^tmuster1:.*/m.exec(said)![0]).url).toBe(there);
    expect(await machine.script("expose-node")).toEqual(done(/tmuster1:/));
    expect(machine.net().serve).toEqual({
      ...OTHERS,
      TCP: { ...OTHERS.TCP, [port]: { TCPForward: `127.0.0.1:${port}` } },
    });
    expect(await advertised()).toBe(there);
    for (let run = 0; run < 2; run++)
      expect(await machine.script("expose-node", ["--off"])).toEqual(done(/nothing on/));
    expect(machine.net().serve).toEqual(OTHERS);

    machine.change({ TUN: false });
    expect(await advertised()).toBe(there);
    expect(await machine.script("expose-node", ["--off"])).toEqual(failed(/every port[^]*stays open/));
    machine.change({}, { serve: { TCP: { [port]: { TCPForward: "127.0.0.1:5432" } } } });
    expect(await advertised()).toBe(machine.url);
    expect(await machine.script("expose-node")).toEqual(failed(/already serves something else.*5432/));
    machine.change({}, { serve: { AllowFunnel: { [`desk.otter.ts.net:${port}`]: true } } });
    expect(await machine.script("expose-node")).toEqual(failed(/public internet/));

    await machine.stopNode();
    await machine.startNode("--host", "127.0.0.3");
    expect(await advertised()).toBe(`http://127.0.0.3:${port}`);
    await machine.stopNode();
    machine.change({ TUN: true });
    await machine.startNode("--host", "0.0.0.0");
    expect(await advertised()).toBe(there);
  });

  test("a node with a weak token is not exposed", async (t) => {
    const machine = await onTailnet(t, new Machine());
    await startServer(["node", "--port", "0"], { ...machine.env, TMUSTER_NODE_TOKEN: "hunter2" });
    expect(await machine.script("expose-node")).toEqual(failed(/24 or more random characters/));
    expect(machine.net().serve).toBeUndefined();
  });

  test("joining starts the system's tailscaled and signs in once, with the key in no command line", async (t) => {
    const more = { daemon: false, rootOnly: true, noSystemd: true };
    const machine = await onTailnet(t, new Machine(), { BackendState: "NeedsLogin" }, more);
    expect(await machine.script("join")).toEqual(failed(/join.sh --userspace/));
    machine.change({}, { noSystemd: false });
    for (const args of [["--auth-key", "tskey-a"], ["--", "--authkey=tskey-a"], ["--auth-key-file=tskey-a"]])
      expect(await machine.script("join", args)).toEqual(failed(/^(?![^]*tskey)[^]*--auth-key-file/));
    machine.write("my key", "tskey-auth-dummy\r\n");
    const args = ["--auth-key-file", "~/my key", "--", "--hostname=gpu"];
    expect(await machine.script("join", args)).toEqual(done(/as gpu.otter.ts.net \(100.90.0.1\)/));
    expect(machine.net().key).toBe("tskey-auth-dummy");
    expect(machine.calls()).not.toContain("tskey");

    const before = machine.calls();
    expect(await machine.script("join", [], { TS_AUTHKEY: "tskey-other" })).toEqual(done(/on the tailnet/));
    expect(machine.calls().slice(before.length)).toMatch(/^(tailscale status --json\n)+$/);
    machine.change({ BackendState: "NeedsLogin" }, { rootOnly: false });
    expect(await machine.script("join")).toEqual(done(/To authenticate, visit/));
    expect(await machine.script("join", ["--", "--made-up"])).toEqual(failed(/not defined: -made-up/));
  });

  test("a hub in userspace mode adds a node with one paste, and the path to it can be checked", async (t) => {
    const world = await onTailnet(
      t,
      new World({ hostile: true, remote: false }),
      { BackendState: "NeedsLogin" },
      { daemon: false },
    );
    world.env.TMUSTER_STATE_DIR = join(world.root, "it's $(a) #{b};");
    const taken = await stranger(t, process.platform === "linux" ? "127.0.0.2" : "::1");
    const userspace = ["--userspace", "--proxy-port", taken.port];
    const secrets = { TS_AUTHKEY: "tskey-auth-dummy", TMUSTER_AUTH_TOKEN: "dummy-token", CLAUDECODE: "1" };
    expect(await world.script("join", userspace, secrets)).toEqual(failed(/EADDRINUSE[^]*--proxy-port/));
    taken.close();
    expect(await world.script("join", userspace, secrets)).toEqual(done(/every port on 127.0.0.1 is open/));
    expect(await world.script("join")).toEqual(done(/on the tailnet/));
    expect(world.calls().match(/^tailscaled /gm)).toHaveLength(2);
    expect(world.calls() + (await world.tmux("show-environment", "-g"))).not.toMatch(/tskey|dummy|CLAUDECODE/);

    await world.startHub();
    expect(await world.session("tmuster-tailscaled")).toMatchObject({ kind: "system" });
    const machine = await onTailnet(t, new Remote(), { TUN: false, TailscaleIPs: [DEVBOX] });
    await machine.startNode();
    const [code, port] = [await machine.code(), portOf(machine.url)];
    await expect(world.hub.addNode({ code, proxy: "" })).rejects.toEqual(refusal(503, "node_unreachable"));
    const added = await world.hub.addNode({ name: "dev", code });
    const { proxy, peers } = await world.hub.tailnet();
    expect(proxy).toMatch(new RegExp(`^socks5://(127.0.0.2|\\[::1]):${taken.port}$`));
    expect(added).toMatchObject({ state: "connected", url: `http://${DEVBOX}:${port}`, proxy });
    expect(peers.map(({ node }) => node)).toEqual(["dev", undefined]);
    await world.hub.forgetNode({ name: "dev" });
    expect((await world.hub.addNode({ name: "near", url: machine.url, token: machine.token })).proxy).toBeUndefined();

    expect(await world.script("check-node", [` http://DevBox:${port}/`])).toEqual(
      done(/through socks5[^]*node answers/),
    );
    await machine.stopNode();
    expect(await world.script("check-node", [`devbox:${port}`])).toEqual(failed(/Nothing answers[^]*expose-node.sh/));

    await world.stopHub();
    await world.tmux("kill-server");
    await until(async () => (await world.script("check-node", [`devbox:${port}`])).said.includes("does not answer"));
    expect(await world.script("join")).toEqual(done(new RegExp(`:${taken.port}`)));
    for (let run = 0; run < 2; run++) expect((await world.script("join", ["--stop"])).code).toBe(0);
    await expect(world.tmux("has-session", "-t", "=tmuster-tailscaled")).rejects.toThrow();
  });

  test("checking a path names the first step that fails", async (t) => {
    const Peer = { ...STATUS.Peer, c: peer("old", "127.77.0.4", { Expired: true }) };
    const machine = await onTailnet(t, new Machine(), { Peer });
    const check = (name: string) => machine.script("check-node", [name]);
    expect(await check("$(touch made)")).toEqual(failed(/\$\(touch made\) is not among/));
    expect(await check("devbox:0")).toEqual(failed(/not a port/));
    expect(await check("old.otter.ts.net.")).toEqual(failed(/has expired/));
    expect(await check("attic")).toEqual(failed(/attic is offline/));
    const { port } = await stranger(t, "127.0.0.1");
    machine.change({ Peer: { a: peer("devbox", "127.0.0.1") } });
    expect(await check(`devbox:${port}`)).toEqual(failed(/relay[^]*is open[^]*not a tmuster node/));
    machine.change({}, { silent: true });
    expect(await check(`devbox:${port}`)).toEqual(failed(/no ping[^]*netcheck/));
    for (const name of ["join", "expose-node", "serve-hub", "check-node"]) {
      expect(await machine.script(name, ["--help"])).toEqual(done(/^Usage/));
      expect(await machine.script(name, ["--funnel"])).toEqual(failed(/Unknown option --funnel/));
    }
  });

  test("the hub is served over HTTPS only once it answers to that address, beside what else is served", async (t) => {
    const world = await onTailnet(t, new World({ remote: false }), { CertDomains: null }, { serve: OTHERS });
    const serve = (...args: string[]) => world.script("serve-hub", ["--https-port=8443", ...args]);
    await world.startHub();
    expect(await serve()).toEqual(failed(/HTTPS Certificates/));
    world.change({ CertDomains: STATUS.CertDomains });
    expect(await world.script("serve-hub")).toEqual(failed(/something else on port 443.*wiki/));
    expect(await serve()).toEqual(failed(/--public-url https:\/\/desk.otter.ts.net:8443/));
    expect(await serve("--port", (await stranger(t, "127.0.0.1")).port)).toEqual(failed(/not a tmuster hub/));
    expect(world.net().serve).toEqual(OTHERS);

    await world.stopHub();
    const port = await freePort(t);
    expect(await serve("--port", port)).toEqual(done(/reaches the hub at https:\/\/desk.otter.ts.net:8443/));
    expect(await serve()).toEqual(done(/reaches the hub/));
    const Handlers = { "/": { Proxy: `http://127.0.0.1:${port}` } };
    expect(world.net().serve.Web).toEqual({ ...OTHERS.Web, "desk.otter.ts.net:8443": { Handlers } });
    expect((await runCli(world, ["login", "--json"])).stdout).toContain("https://desk.otter.ts.net:8443/#/login/");
    for (let run = 0; run < 2; run++) expect(await serve("--off")).toEqual(done(/nothing on/));
    expect(world.net().serve).toEqual(OTHERS);
  });
});
