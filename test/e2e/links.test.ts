import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { type AddressInfo, connect, createServer as createTcp, type Server, type Socket } from "node:net";
import { join } from "node:path";
import { createServer as createTls } from "node:tls";
import { gzipSync } from "node:zlib";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { type WebSocket, WebSocketServer } from "ws";
import { Remote } from "../harness/remote.ts";
import { view } from "../harness/sockets.ts";
import { refusal, useWorld } from "../harness/suite.ts";

const world = useWorld({ remote: false });
const [machine, devbox] = [new Remote(), world.node("devbox")];
const nodePort = () => Number(new URL(machine.url).port);

beforeAll(async () => {
  await (await machine.start()).startNode();
  await machine.byHand("sh");
});
afterEach(() => world.hub.forgetNode({ name: "devbox" }).then(() => undefined));
afterAll(() => machine.stop());

async function serve(server: Server) {
  const sockets: Socket[] = [];
  server.on("connection", (socket: Socket) => sockets.push(socket.on("error", () => undefined)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return (server.address() as AddressInfo).port;
}

function toNode(socket: Socket) {
  const far = connect(nodePort(), "127.0.0.1").on("error", () => socket.destroy());
  socket
    .on("close", () => far.destroy())
    .pipe(far)
    .pipe(socket);
  return far;
}

async function works() {
  const viewer = await view(world, "sh", 80, 24, true, "devbox");
  const word = crypto.randomUUID().slice(0, 8);
  await devbox.send({ s: "sh", text: `echo ${word}-$((6*7))` });
  await viewer.shows(`${word}-42`);
  await viewer.close();
}

/** Each knows one name, which nothing else on this machine does, and wants a password. */
const PROXIES = {
  socks5: (asked: string[]) =>
    createTcp(async (socket) => {
      const exchange = async (reply?: number[]): Promise<Buffer> => {
        if (reply) socket.write(Buffer.from(reply));
        return (await once(socket, "data"))[0];
      };
      await exchange();
      if (!(await exchange([5, 2])).includes("p@ss")) return socket.end(Buffer.from([1, 1]));
      const target = await exchange([1, 0]);
      asked.push(`${target.subarray(5, -2)}:${target.readUInt16BE(target.length - 2)}`);
      socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      return toNode(socket);
    }),
  http: (asked: string[]) =>
    createServer().on("connect", ({ url, headers }, socket: Socket) => {
      if (headers["proxy-authorization"] !== `Basic ${btoa("me:p@ss")}`) return socket.end("HTTP/1.1 407 No\r\n\r\n");
      asked.push(url!);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      return toNode(socket);
    }),
};

test.each(["socks5", "http"] as const)(
  "requests and sockets go through a %s proxy, which gets the name",
  async (kind) => {
    const asked: string[] = [];
    const port = await serve(PROXIES[kind](asked));
    const meeting = { name: "devbox", code: await machine.code("--advertise", "devbox.invalid") };
    await expect(world.hub.addNode({ ...meeting, proxy: `${kind}://me:wrong@127.0.0.1:${port}` })).rejects.toThrow(
      "The proxy",
    );
    const node = await world.hub.addNode({ ...meeting, proxy: `${kind}://me:p%40ss@127.0.0.1:${port}` });
    expect(node).toMatchObject({ state: "connected", proxy: `${kind}://127.0.0.1:${port}` });
    await works();
    expect(new Set(asked)).toEqual(new Set([`devbox.invalid:${nodePort()}`]));
    expect((await world.hub.diagnoseNode({ name: "devbox" })).report).toMatch(
      /^(?![^]*(devbox\.invalid|p%40ss))[^]*State: connected/,
    );
  },
);

test("an https address is used only with a certificate that the hub trusts", async () => {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(world.home, name)) as [string, string];
  const making =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=node -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...making.split(" "), "-keyout", key, "-out", cert], { env: world.env, stdio: "ignore" });
  const port = await serve(createTls({ key: readFileSync(key), cert: readFileSync(cert) }, toNode));
  const meeting = { name: "devbox", url: `https://127.0.0.1:${port}`, token: machine.token };
  await expect(world.hub.addNode(meeting)).rejects.toThrow("SELF_SIGNED");
  await world.stopHub();
  world.env.NODE_EXTRA_CA_CERTS = cert;
  await world.startHub();
  await world.hub.addNode(meeting);
  await works();
});

/** Stands before the real node, and answers in its place where a test says so. */
async function meddle() {
  const meddler = {
    replies: {} as Record<string, (response: ServerResponse) => unknown>,
    outbox: undefined as ((socket: WebSocket) => void) | undefined,
  };
  const server = createServer((asked: IncomingMessage, response) => {
    const { method, url: path = "", headers } = asked;
    const reply = meddler.replies[path.split("?")[0]!];
    if (reply) return reply(response);
    const passed = request({ port: nodePort(), host: "127.0.0.1", method, path, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    return asked.pipe(passed.on("error", () => response.destroy()));
  }).on("upgrade", (asked, socket: Socket, head) => {
    if (meddler.outbox)
      return new WebSocketServer({ noServer: true }).handleUpgrade(asked, socket, head, meddler.outbox);
    const headers = Object.entries(asked.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    return void toNode(socket).write(`GET ${asked.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
  });
  const url = `127.0.0.1:${await serve(server)}`;
  const join = () => world.hub.editNode({ name: "devbox", url });
  await world.hub.addNode({ name: "devbox", url, token: machine.token });
  return Object.assign(meddler, { join });
}

test("a malformed or oversized reply fails that request alone, and says which it was", async () => {
  const { replies } = await meddle();
  const cases: [string, (response: ServerResponse) => unknown][] = [
    ["is not JSON", (response) => response.end("<html>")],
    ["is malformed at sessions", (response) => response.end('{"sessions":7}')],
    ["larger than the limit", (response) => response.writeHead(200, { "content-length": 2 ** 40 }).write("[")],
    ["larger than the limit", (response) => response.write(Buffer.alloc(17 * 2 ** 20))],
    [
      "larger than the limit",
      (response) => response.setHeader("content-encoding", "gzip").end(gzipSync(Buffer.alloc(2 ** 25))),
    ],
    ["has status 302", (response) => response.writeHead(302, { location: machine.url }).end()],
  ];
  for (const [cause, reply] of cases) {
    replies["/api/sessions"] = reply;
    await expect(devbox.listSessions()).rejects.toMatchObject({ status: 502, message: expect.stringContaining(cause) });
  }
  replies["/api/sessions/sh/entries/1/images/0"] = (response) =>
    response.setHeader("content-type", "text/html").end("<b>");
  expect((await world.fetch("/api/nodes/devbox/sessions/sh/entries/1/images/0")).status).toBe(502);
  await works();
});

test("a malformed outbox disconnects its node alone, and a newer node's frames and fields are passed over", async () => {
  const meddler = await meddle();
  const [session] = (await devbox.listSessions()).sessions;
  for (const [frame, cause] of [
    ["{", "not JSON"],
    ['{"type":"snapshot"}', "malformed at sessions"],
  ] as const) {
    meddler.outbox = (socket) => socket.send(frame);
    expect(await meddler.join()).toMatchObject({
      state: "disconnected",
      problem: { cause: expect.stringContaining(cause) },
    });
    expect((await world.nodeIs("local")).state).toBe("connected");
  }
  const sessions = [
    { ...session, node: "local", extra: 1 },
    { ...session, id: "other", agent: "future" },
  ];
  meddler.outbox = (socket) =>
    [{ type: "future" }, { type: "snapshot", sessions }].map((frame) => socket.send(JSON.stringify(frame)));
  expect((await meddler.join()).state).toBe("connected");
  expect((await world.hub.listFleet()).sessions).toEqual([session]);
});

test("what an older node lacks is named, and the rest works", async () => {
  const meddler = await meddle();
  const real = await devbox.machine();
  const older = { ...real, version: "0.0.1", capabilities: real.capabilities.filter((name) => name !== "fork") };
  meddler.replies["/api/machine"] = (response) => response.end(JSON.stringify(older));
  expect((await meddler.join()).lacks).toEqual(["fork"]);
  await expect(devbox.fork({ s: "sh" })).rejects.toEqual(refusal(501, "unsupported"));
  await works();
});
