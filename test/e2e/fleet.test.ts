import { once } from "node:events";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { Remote } from "../harness/remote.ts";
import { socketTo, view } from "../harness/sockets.ts";
import { refusal, useWorld } from "../harness/suite.ts";
import { until } from "../harness/world.ts";

const world = useWorld({ remote: false });
const devbox = world.node("devbox");

afterEach(async () => {
  for (const { name, access } of (await world.hub.listNodes()).nodes)
    if (access !== "own") await world.hub.forgetNode({ name });
});

async function remote() {
  const machine = await new Remote().start();
  onTestFinished(() => machine.stop());
  return machine.startNode();
}

async function paired() {
  const machine = await remote();
  await world.hub.addNode({ name: "devbox", code: await machine.code() });
  return machine;
}

async function impostor(port: string, answer: RequestListener) {
  const server = createServer(answer);
  await once(server.listen(Number(port), "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as { port: number }).port}`;
}

const filesOf = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .flatMap((file) => (file.isFile() ? readFileSync(join(file.parentPath, file.name), "latin1") : []))
    .join();

test("one command and one paste add a machine, whose agent is then as any other", async () => {
  const machine = await remote();
  const { stdout } = await machine.cli(["node", "--pair"]);
  expect(stdout).toMatch(/^tmuster1:\S+$[^]*#\/pair\/tmuster1:[^]*Only this machine/m);
  const code = /^tmuster1:\S+$/m.exec(stdout)![0];
  expect((await world.cli(["nodes", "add", "devbox", "--code", code])).stdout).toBe("devbox is connected.\n");
  expect((await world.cli(["nodes"])).stdout).toMatch(/devbox +connected +\d.* ms .* GB/);

  machine.model.on("make it", [{ tools: [{ shell: "touch made" }] }, { text: "Made over there." }]);
  await world.cli(["new", "api", "--node", "devbox", "--cwd", machine.project("api"), "--prompt", "make it"]);
  await world.session("api", ({ prompt, node }) => node === "devbox" && prompt?.kind === "command");
  await world.cli(["answer", "devbox/api", "allow"]);
  await (await view(world, "api", 100, 30, true, "devbox")).shows("Made over there.");
  expect((await devbox.listAnswers()).answers).toMatchObject([{ who: "The CLI or a program", effect: "allow" }]);
  expect((await world.cli(["send", "api", "hello", "--wait"])).stdout).toBe("Reply to: hello\n");
  expect((await world.api.listSessions()).sessions).toEqual([]);

  const hubDb = readFileSync(join(world.env.TMUSTER_STATE_DIR!, "hub.db-wal"), "latin1");
  const credential = /([\w-]{32})paired/.exec(hubDb)![1]!;
  const asHub = await fetch(`${machine.url}/api/sessions`, { headers: { authorization: `Bearer ${credential}` } });
  expect(asHub.status).toBe(200);
  const seen = [await world.hub.listNodes(), await world.hub.diagnoseNode({ name: "devbox" })];
  const kept = [filesOf(machine.env.TMUSTER_STATE_DIR!), filesOf(join(world.env.TMUSTER_STATE_DIR!, "logs"))];
  for (const secret of [credential, code.slice(9), machine.token])
    expect(JSON.stringify([seen, kept])).not.toContain(secret);
});

test("a used or mistyped code, a wrong token and an address that is no node each name the cause", async () => {
  const machine = await remote();
  const code = await machine.code();
  const other = await impostor("0", (_, response) => response.end('{"status":"ok"}'));
  const add = (meeting: object) => world.hub.addNode({ name: "devbox", ...meeting });
  await expect(add({ code: code.slice(0, -3) })).rejects.toThrow("mistyped");
  await expect(add({ code: "hello" })).rejects.toThrow("starts with tmuster1:");
  await expect(add({ url: machine.url, token: "wrong" })).rejects.toEqual(refusal(502, "node_refused"));
  await expect(add({ url: other, token: machine.token })).rejects.toEqual(refusal(502, "not_a_node"));
  await expect(add({ url: world.url, token: machine.token })).rejects.toThrow("it is a hub");
  await expect(add({ code, name: "../x" })).rejects.toEqual(refusal(400, "invalid"));
  expect((await world.hub.listNodes()).nodes).toHaveLength(1);

  await add({ code: ` "http://hub/#/pair/${code.slice(0, 40)}\r\n${code.slice(40)}"\n` });
  await expect(add({ name: "twin", url: machine.url, token: machine.token })).rejects.toThrow("already, as devbox");
  await world.hub.forgetNode({ name: "DevBox" });
  await expect(add({ code })).rejects.toEqual(refusal(410, "code_used"));
  const byToken = ["nodes", "add", "devbox", "--url", machine.url.slice(7)];
  expect((await world.cli(byToken, { env: { TMUSTER_NODE_TOKEN: machine.token } })).code).toBe(0);
  await expect(world.hub.revokeNode({ name: "devbox" })).rejects.toEqual(refusal(409, "not_paired"));
  const tunnelled = await world.hub.editNode({ name: "devbox", code: await machine.code("--advertise", other) });
  expect(tunnelled).toMatchObject({ access: "paired", url: machine.url });
  expect(filesOf(world.env.TMUSTER_STATE_DIR!)).not.toContain(machine.token);
  expect((await machine.cli(["node", "--pair", "--host", "::1"])).stderr).toContain("already runs");
});

test("an offline node's sessions stay, stale, through a restart of the hub, and nothing runs elsewhere", async () => {
  const machine = await paired();
  for (const name of ["kept", "lost"]) await devbox.launch({ name, cwd: "~", preset: "shell" });
  await world.api.launch({ name: "kept", cwd: "~", preset: "shell" });
  await machine.stopNode("SIGKILL");
  await world.stopHub("SIGKILL");
  await world.startHub();
  await world.nodeIs("devbox", ({ problem }) => problem?.cause.startsWith("Nothing listens"));
  expect((await world.cli(["logs", "--node", "DEVBOX", "--level", "warning", "node=devbox"])).stdout).toContain(
    "disconnected",
  );
  expect(await world.cli(["restore"])).toMatchObject({ code: 1, stderr: expect.stringContaining("devbox") });
  expect((await world.cli(["ls"])).stdout).toMatch(/kept +devbox +shell +stale/);
  await expect(devbox.send({ s: "kept", text: "echo astray" })).rejects.toEqual(refusal(503, "node_unreachable"));
  expect((await world.api.output({ s: "kept" })).output).not.toContain("astray");

  await machine.tmux("kill-session", "-t", "=lost");
  await machine.startNode();
  await world.nodeIs("devbox", ({ state }) => state === "connected");
  const there = (await world.hub.listFleet()).sessions.filter(({ node }) => node === "devbox");
  expect(there.map(({ name, stale }) => [name, stale])).toEqual([["kept", undefined]]);
});

test("another machine at a known address gets no credential, until it is paired again", async () => {
  const machine = await paired();
  const replayed = await (await fetch(`${machine.url}/api/identity?nonce=old`)).text();
  await machine.stopNode();
  const heard: unknown[] = [];
  const server = createServer((request, response) => {
    heard.push(request.headers.authorization);
    response.end(replayed);
  }).listen(Number(new URL(machine.url).port), "127.0.0.1");
  await world.nodeIs("devbox", ({ problem }) => problem?.code === "wrong_node");
  server.close().closeAllConnections();
  expect(new Set(heard)).toEqual(new Set([undefined]));

  rmSync(machine.env.TMUSTER_STATE_DIR!, { recursive: true });
  await machine.startNode();
  expect(await world.cli(["nodes", "retry", "devbox"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("pair again"),
  });
  expect(await world.hub.editNode({ name: "devbox", code: await machine.code() })).toMatchObject({
    state: "connected",
  });
});

test("an address is changed only to one where the same node answers", async () => {
  const [machine, other] = await Promise.all([paired(), remote()]);
  await expect(world.hub.editNode({ name: "devbox", url: other.url })).rejects.toEqual(refusal(502, "wrong_node"));
  expect(await world.nodeIs("devbox")).toMatchObject({ state: "connected", url: machine.url });
  await machine.stopNode();
  machine.url = "";
  await machine.startNode();
  expect((await world.cli(["nodes", "edit", "devbox", "--url", `${machine.url}/`])).stdout).toBe(
    "devbox is connected.\n",
  );
});

test("revoking, from either end, closes open sockets and signs no browser out; forgetting leaves the node alone", async () => {
  const machine = await paired();
  await devbox.launch({ name: "sh", cwd: "~", preset: "shell" });
  const hubs = async () => JSON.parse((await machine.cli(["hubs", "--json"])).stdout).hubs;
  const revocations = [
    () => world.cli(["nodes", "revoke", "devbox"]),
    async () => machine.cli(["hubs", "--revoke", (await hubs())[0].id]),
  ];
  for (const revoke of revocations) {
    const viewer = await view(world, "sh", 80, 24, true, "devbox");
    expect((await revoke()).code).toBe(0);
    expect(await viewer.closed).not.toBe(4401);
    await world.nodeIs("devbox", ({ problem }) => problem?.code === "node_refused");
    expect(await hubs()).toEqual([]);
    await world.hub.editNode({ name: "devbox", code: await machine.code() });
  }
  await world.hub.editNode({ name: "devbox", code: await machine.code() });
  await world.cli(["nodes", "forget", "devbox"]);
  expect((await world.hub.listFleet()).sessions).toEqual([]);
  expect(await hubs()).toMatchObject([{ connected: false }]);
  expect(await machine.tmux("list-sessions")).toContain("sh:");
});

test("a send to a node that freezes is unconfirmed, and its key sends it once", async () => {
  const machine = await paired();
  await devbox.launch({ name: "cat", cwd: "~", command: "cat >> heard" });
  machine.process!.kill("SIGSTOP");
  const sending = devbox.send({ s: "cat", text: "once" });
  await world.api.launch({ name: "meanwhile", cwd: "~", preset: "shell" });
  const { id, state } = await sending;
  expect([state, (await world.nodeIs("devbox")).problem?.cause]).toEqual([
    "unconfirmed",
    expect.stringContaining("not answered"),
  ]);
  machine.process!.kill("SIGCONT");
  await world.nodeIs("devbox", (node) => node.state === "connected");
  await devbox.send({ s: "cat", text: "once", key: id });
  await devbox.send({ s: "cat", text: "last" });
  await until(() => readFileSync(join(machine.home, "heard"), "utf8") === "once\nlast\n");
  expect((await devbox.getSend({ s: "cat", id })).state).toBe("delivered");
});

test("fault 40 and 42: a node wants its token on every route and socket, and takes nothing from a web page", async () => {
  const machine = await remote();
  const bearer = { authorization: `Bearer ${machine.token}` };
  const status = async (headers: object) => [
    (await fetch(`${machine.url}/api/sessions`, { headers: { ...headers } })).status,
    await socketTo(machine, "/ws/outbox", headers).status,
  ];
  expect(await status(bearer)).toEqual([200, 101]);
  expect(await status({ "tailscale-user-login": "owner@example.com" })).toEqual([401, 401]);
  expect(await status({ ...bearer, origin: "http://example.com" })).toEqual([403, 403]);
  expect(await socketTo(machine, "/ws/outbox", { ...bearer, host: "example.com" }).status).toBe(403);
  expect((await fetch(`${machine.url}/`)).status).toBe(401);
  expect((await machine.cli(["hub", "--port", "0"])).stderr).toContain("another tmuster is using it");
});

test("a node's log is archived once across kills of both, and is filtered and followed", async () => {
  const machine = await paired();
  await world.stopHub("SIGKILL");
  await machine.byHand("unseen");
  const headers = { authorization: `Bearer ${machine.token}` };
  const held = async () => (await (await fetch(`${machine.url}/api/logs`, { headers })).json()).records;
  await until(async () => JSON.stringify(await held()).includes("unseen"));
  await machine.stopNode("SIGKILL");
  await Promise.all([machine.startNode(), world.startHub()]);
  await world.nodeIs("devbox", ({ state }) => state === "connected");

  const { socket } = socketTo(world, "/ws/logs?source=devbox&text=ENDED+unseen");
  expect(JSON.parse((await once(socket, "message"))[0])).toEqual({ type: "page", records: [] });
  const [[more]] = await Promise.all([once(socket, "message"), devbox.stop({ s: "unseen" })]);
  socket.close();
  expect(JSON.parse(more).records).toMatchObject([{ message: "session ended" }]);

  const cursors = (await held()).map(({ cursor }: { cursor: string }) => cursor);
  const lines = readFileSync(join(world.env.TMUSTER_STATE_DIR!, "logs/nodes/devbox.jsonl"), "utf8").trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).cursor).filter((cursor) => cursors.includes(cursor))).toEqual(cursors);
  expect((await world.cli(["logs", "--node", "devbox", "--last", "1"])).stdout).toMatch(
    /^\S+ \S+ +info +devbox +session ended +session=unseen.*\n$/,
  );
  expect((await world.cli(["logs", "--node", "typo"])).stderr).toContain("There is no log typo");
});
