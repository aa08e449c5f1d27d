import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer, request } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { CLOSE_SIGNED_OUT } from "../../shared/api/error.ts";
import { hubOperations, hubSockets } from "../../shared/api/hub.ts";
import { nodeOperations, nodeSockets } from "../../shared/api/node.ts";
import { underNode } from "../../shared/api/operation.ts";
import { socketTo } from "../harness/sockets.ts";
import { useWorld } from "../harness/suite.ts";
import { ENVIRONMENTS } from "../harness/world.ts";

const served = <T extends { path: string }>(own: Record<string, T>, ofNodes: Record<string, T>) =>
  [
    ...Object.values(own),
    ...Object.values(ofNodes).flatMap((route) => [route, { ...route, path: underNode(route.path, "local") }]),
  ].map((route) => ({ ...route, path: route.path.replace(/\{\w+\}/g, "0") }));
const OPERATIONS = served<{ method: string; path: string; scope: string }>(hubOperations, nodeOperations);
const SOCKETS = served<{ path: string }>(hubSockets, nodeSockets);

/** Unlike fetch, this may set Host. */
async function call(base: string, method: string, path: string, headers: Record<string, string> = {}, body?: string) {
  const [reply] = await once(request(base + path, { method, headers, agent: false }).end(body), "response");
  return { status: reply.statusCode as number, headers: reply.headers, body: await text(reply) };
}

describe.each(ENVIRONMENTS)("access, with $setting", ({ hostile }) => {
  const world = useWorld({ hostile });
  const bearer = { authorization: `Bearer ${world.token}` };
  const login = (secret: string, headers = {}, base = world.url) =>
    call(base, "POST", "/api/login", headers, JSON.stringify({ secret }));
  const signIn = async () => ({
    cookie: (await login((await world.hub.loginLink()).code)).headers["set-cookie"][0].split(";")[0],
  });
  const everyRouteAnswers = async (status: number, headers: Record<string, string>, publicToo = false) => {
    for (const { method, path, scope } of OPERATIONS) {
      if (publicToo || scope !== "public")
        expect((await call(world.url, method, path, headers)).status, path).toBe(status);
    }
    for (const { path } of SOCKETS) expect(await socketTo(world, path, headers).status, path).toBe(status);
  };

  test("faults 39 and 42: every route needs a credential; loopback, a query and a proxy's header are none", async () => {
    await everyRouteAnswers(401, {});
    await everyRouteAnswers(401, {
      authorization: "Bearer wrong",
      "tailscale-user-login": "owner@example.com",
      "x-forwarded-for": "127.0.0.1",
    });
    expect((await call(world.url, "GET", `/api/sessions?token=${world.token}`)).status).toBe(401);
    expect(OPERATIONS.filter(({ scope }) => scope === "public").map(({ path }) => path)).toEqual([
      "/api/health",
      "/api/login",
    ]);
    expect((await call(world.url, "GET", "/api/health")).body).toBe('{"status":"ok"}');
  });

  test("fault 40: a foreign Origin or Host is refused on every route, whatever the credential", async () => {
    for (const origin of ["https://elsewhere.example", "http://127.0.0.1:1", "null"])
      await everyRouteAnswers(403, { ...bearer, origin }, true);
    await everyRouteAnswers(403, { ...bearer, host: "rebound.example", origin: "http://rebound.example" }, true);
    expect((await call(world.url, "GET", "/", { host: "rebound.example" })).status).toBe(403);
  });

  test("fault 41: the dashboard comes with a strict policy, and no file outside it is served", async () => {
    const { status, headers } = await call(world.url, "GET", "/");
    expect([status, headers["content-security-policy"]]).toEqual([
      200,
      expect.stringMatching(/default-src 'none'; script-src 'self';/),
    ]);
    for (const path of ["/..%2ftmuster.js", "/assets/..%2f..%2ftmuster.js", "/%00", "/%zz"]) {
      expect((await call(world.url, "GET", path)).status, path).toBe(404);
    }
  });

  test("a login link works once; revoking a device closes its sockets, and only its own", async () => {
    const code = world.loginUrl.split("/").at(-1)!;
    const first = await login(code);
    expect(first.headers["set-cookie"][0]).toMatch(/HttpOnly; SameSite=Strict/);
    expect((await login(code)).status).toBe(401);
    const [phone, laptop] = [await signIn(), await signIn()];
    const [phoneSocket, laptopSocket] = [socketTo(world, "/ws/events", phone), socketTo(world, "/ws/events", laptop)];
    expect([await phoneSocket.status, await laptopSocket.status]).toEqual([101, 101]);

    const { devices } = JSON.parse((await call(world.url, "GET", "/api/devices", phone)).body);
    await world.hub.revokeDevice({ id: devices.find((device: { current: boolean }) => device.current).id });
    expect(await phoneSocket.closed).toBe(CLOSE_SIGNED_OUT);
    await everyRouteAnswers(401, phone);
    expect(laptopSocket.socket.readyState).toBe(1);
    await call(world.url, "POST", "/api/logout", laptop);
    expect(await laptopSocket.closed).toBe(CLOSE_SIGNED_OUT);
  });

  test("a device outlives a killed hub, and no credential is stored or logged in the clear", async () => {
    const device = await signIn();
    await world.stopHub("SIGKILL");
    await world.startHub();
    expect((await call(world.url, "GET", "/api/sessions", device)).status).toBe(200);
    const state = world.env.TMUSTER_STATE_DIR!;
    expect(statSync(state).mode & 0o777).toBe(0o700);
    for (const file of readdirSync(state, { recursive: true, withFileTypes: true }).filter((one) => one.isFile())) {
      const path = join(file.parentPath, file.name);
      expect(statSync(path).mode & 0o077, path).toBe(0);
      for (const secret of [world.token, device.cookie.split("=")[1], world.loginUrl.split("/").at(-1)]) {
        expect(readFileSync(path).includes(secret!), path).toBe(false);
      }
    }
  });

  test("failed logins are throttled, and a link still lets the owner in", async () => {
    const statuses = [];
    for (let attempt = 0; attempt < 7; attempt++) statuses.push((await login(`guess ${attempt}`)).status);
    expect(statuses.slice(-2)).toEqual([429, 429]);
    expect((await login(world.token)).status).toBe(429);
    expect((await login((await world.hub.loginLink()).code)).status).toBe(200);
  });

  test("malformed requests get a 4xx that names the cause", async () => {
    await world.api.launch({ name: "s", cwd: "~", preset: "shell" });
    const cases = [
      ["POST", "/api/workers", "{", 400, "not valid JSON"],
      ["POST", "/api/workers", "[]", 400, "must be a JSON object"],
      ["POST", "/api/workers", "{}", 400, "cwd is missing"],
      ["POST", "/api/sessions/s/send", '{"text":7}', 400, "text: "],
      ["POST", "/api/sessions/s/send", `{"text":"${"x".repeat(2 ** 21)}"}`, 413, "larger than 2 MB"],
      ["POST", "/api/sessions/nobody/send", '{"text":"x","s":"s"}', 404, "no session nobody"],
      ["GET", "/api/sessions/s/output?lines=-1", undefined, 400, "lines: "],
      ["GET", "/api/sessions/%zz", undefined, 404, "no session"],
      ["GET", "/api/sessions/s/entries/x", undefined, 409, "no transcript"],
      ["GET", "/api/nodes/elsewhere/sessions", undefined, 404, "no node elsewhere"],
      ["PUT", "/api/sessions", undefined, 404, "no PUT route"],
    ] as const;
    for (const [method, path, body, status, cause] of cases) {
      const reply = await world.fetch(path, { method, body, headers: { connection: "keep-alive" } });
      expect([reply.status, (await reply.json()).error.message], path).toEqual([
        status,
        expect.stringContaining(cause),
      ]);
    }
  });

  test("the OpenAPI description has every operation", async () => {
    const { paths } = (await world.hub.openapi()) as { paths: Record<string, Record<string, object>> };
    for (const { method, path } of [...Object.values(hubOperations), ...Object.values(nodeOperations)]) {
      expect(paths[path]?.[method.toLowerCase()], path).toBeDefined();
    }
    expect(paths["/api/nodes/{node}/sessions/{s}/send"]?.post).toMatchObject({
      parameters: [
        { name: "node", in: "path" },
        { name: "s", in: "path" },
      ],
      requestBody: { content: { "application/json": { schema: { required: ["text"] } } } },
    });
  });

  test.each(["hub.example", "127.0.0.1"])(
    "it works behind a proxy on another name that passes Host as %s",
    async (host) => {
      await world.stopHub();
      await world.startHub("--public-url", "https://hub.example/agents");
      const port = Number(new URL(world.url).port);
      const proxy = createServer((incoming, outgoing) => {
        const options = { port, path: incoming.url, method: incoming.method, headers: { ...incoming.headers, host } };
        incoming.pipe(
          request("http://127.0.0.1", options, (reply) =>
            reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers)),
          ),
        );
      }).on("upgrade", (incoming, stream) => {
        const headers = Object.entries({ ...incoming.headers, host }).map(([name, value]) => `${name}: ${value}\r\n`);
        const upstream = connect(port, "127.0.0.1").on("error", () => stream.destroy());
        upstream.write(`GET ${incoming.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
        stream
          .on("error", () => upstream.destroy())
          .pipe(upstream)
          .pipe(stream);
      });
      await once(proxy.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => void proxy.close());
      const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;

      expect(world.loginUrl).toMatch(/^https:\/\/hub\.example\/agents\/#\/login\//);
      const origin = "https://hub.example";
      const [cookie] = (await login(world.loginUrl.split("/").at(-1)!, { origin }, url)).headers["set-cookie"];
      expect(cookie).toMatch(/Path=\/agents;.*Secure/);
      const headers = { origin, cookie: cookie.split(";")[0] };
      expect((await call(url, "POST", "/api/login-links", headers)).status).toBe(200);
      expect(await socketTo({ url }, "/ws/events", headers).status).toBe(101);
      expect(await socketTo({ url }, "/ws/events", { ...headers, origin: "https://other.example" }).status).toBe(403);
    },
  );
});
