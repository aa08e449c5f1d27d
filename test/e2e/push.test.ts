import { readFileSync, statSync } from "node:fs";
import { afterAll, afterEach, expect, onTestFinished, test } from "vitest";
import { createClient } from "../../shared/api/client.ts";
import { hubOperations } from "../../shared/api/hub.ts";
import { socketTo } from "../harness/sockets.ts";
import { AGENTS, refusal, useWorld } from "../harness/suite.ts";
import { until } from "../harness/world.ts";
import { startPushService } from "./push-service.ts";

const service = await startPushService();
const world = useWorld({ env: { TMUSTER_PUSH_ORIGINS: ` push.example, ${service.origin.toUpperCase()}/ ` } });
const on = world.remote ? ` on ${world.nodeName}` : "";
afterEach(async () => {
  for (const { id } of (await world.hub.listDevices()).devices) await world.hub.revokeDevice({ id });
});
afterAll(() => service.stop());

/** A signed-in browser with notifications on. */
async function device() {
  const login = await world.fetch("/api/login", { method: "POST", body: JSON.stringify({ secret: world.token }) });
  const cookie = login.headers.get("set-cookie")!.split(";")[0]!;
  const hub = createClient<typeof hubOperations>(hubOperations, async (method, path, body) => {
    const reply = await world.fetch(path, { method, body, headers: { authorization: "", cookie } });
    return { status: reply.status, body: await reply.text() };
  });
  const self = async () => (await hub.listDevices()).devices.find(({ current }) => current)!;
  const inbox = service.subscribe((await hub.pushKey()).key);
  await hub.subscribe(inbox.subscription);
  const { id } = await self();
  return Object.assign(inbox, {
    id,
    hub,
    state: async () => (await self()).push,
    gets: (title: string) =>
      until(
        () => inbox.pushes.find((push) => push.title === title),
        () => `${title} in ${inbox.titles()}`,
      ),
    async look(session: { node: string; id: string }) {
      const { socket, status } = socketTo(world, "/ws/events", { cookie });
      await status;
      socket.send("keep-alive");
      socket.send(JSON.stringify({ type: "viewing", session }));
      await new Promise((resolve) => socket.once("pong", resolve).ping());
      return socket;
    },
  });
}

/** A push that is due, and slower than any other: once it is here, one that is not here was not sent. */
async function laterPush(inbox: Awaited<ReturnType<typeof device>>, name: string) {
  const { id } = await world.api.launch({ name, cwd: world.home, command: "read line" });
  const socket = await inbox.look({ node: world.nodeName, id });
  await world.tmux("send-keys", "-t", (await world.session(id)).tmux.pane, "Enter");
  await world.session(id, ({ reason }) => reason === "exited");
  socket.close();
  await inbox.gets(`${name}${on} has exited`);
}

test.each(AGENTS)("a prompt of %s is pushed once, through a resize and a killed hub", async (agent) => {
  const phone = await device();
  world.model.on("risky", [
    { tools: [{ shell: "touch a-file-with-a-rather-long-name another-file", approval: true }] },
  ]);
  const { id, tmux } = await world.launch("api", agent, { prompt: "risky" });
  const push = await phone.gets(`api${on} needs an answer`);
  expect(push).toMatchObject({
    body: expect.stringContaining("touch a-file-with-a-rather-long-name"),
    link: `#/s/${world.nodeName}/${id}`,
    claims: { aud: service.origin, sub: expect.stringMatching(/^mailto:/) },
    headers: { ttl: "21600", urgency: "high", topic: expect.stringMatching(/^[\w-]{32}$/) },
  });
  expect(push.claims.exp - Date.now() / 1000).toSatisfy((left: number) => left > 0 && left < 24 * 3600);

  const { prompt } = await world.session(id);
  // So small that the dialog reads differently, and gets a new id.
  await world.tmux("resize-window", "-t", tmux.pane, "-x", "30", "-y", "12");
  await world.session(id, (session) => session.prompt && session.prompt.id !== prompt!.id);
  await world.tmux("resize-window", "-t", tmux.pane, "-x", "45", "-y", "30");
  await world.session(id, (session) => session.prompt?.text === prompt!.text);
  await world.stopHub("SIGKILL");
  await world.startHub();
  await laterPush(phone, "later");
  expect(phone.titles()).toEqual([`api${on} needs an answer`, `later${on} has exited`]);

  await world.tmux("send-keys", "-t", tmux.pane, "Enter");
  expect((await phone.gets(`api${on} has finished`)).headers.topic).toBe(push.headers.topic);
});

test("each device gets what it chose, and a prompt on screen is pushed when its viewer leaves", async () => {
  const [phone, laptop] = [await device(), await device()];
  await laptop.hub.choosePushes({ choices: ["error"] });
  world.model.on("too much", [{ fail: "limit" }]);
  world.model.on("ask me", [{ tools: [{ shell: `touch watched # ${"😀".repeat(1200)}` }] }]);
  const session = await world.launch("docs", "claude");
  await world.talk(session.id, "hello");
  expect((await phone.gets(`docs${on} has finished`)).body).toBe("Reply to: hello");
  await world.talk(session.id, "too much");
  await phone.gets(`docs${on} has reached a usage limit`);
  await until(() => laptop.pushes.length);

  const socket = await laptop.look(session);
  await world.api.send({ s: session.id, text: "ask me" });
  await world.session(session.id, ({ reason }) => reason === "prompt");
  await laterPush(phone, "other");
  expect(phone.titles()).not.toContain(`docs${on} needs an answer`);
  socket.terminate();
  expect((await phone.gets(`docs${on} needs an answer`)).bytes).toBeLessThanOrEqual(4096);
  expect(laptop.titles()).toEqual([`docs${on} has reached a usage limit`]);
});

test("a failure shows on its device, a redirect is not followed, and 410 ends the subscription", async () => {
  const phone = await device();
  const { endpoint, keys } = phone.subscription;
  expect((await world.cli(["notify", "--test"])).stdout).toContain(phone.id);
  expect(phone.titles()).toEqual(["Notifications work"]);

  phone.answer = (response) => response.writeHead(307, { location: endpoint }).end();
  await expect(world.hub.testPush({ id: phone.id })).rejects.toEqual(refusal(502, "push_failed"));
  expect(phone.pushes).toHaveLength(2);
  phone.answer = (response) => response.destroy();
  await expect(world.hub.testPush({ id: phone.id })).rejects.toThrow("cannot reach the push service");
  phone.answer = (response) => response.writeHead(403).end(JSON.stringify({ reason: "BadJwtToken", endpoint }));
  const failed = await world.cli(["notify", "--test", phone.id]);
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining("403 (BadJwtToken)") });
  const listed = (await world.cli(["notify"])).stdout;
  expect(listed).toMatch(/prompt, done, error, exited .*403/);
  const state = world.env.TMUSTER_STATE_DIR;
  await until(() => readFileSync(`${state}/logs/hub.jsonl`, "utf8").includes("403"));
  const told = [failed.stderr, listed, JSON.stringify(await phone.state()), readFileSync(`${state}/logs/hub.jsonl`)];
  for (const secret of [new URL(endpoint).pathname, keys.auth, keys.p256dh]) expect(told.join()).not.toContain(secret);
  expect(statSync(`${state}/push-key.json`).mode & 0o777).toBe(0o600);

  phone.answer = (response) => response.writeHead(201).end();
  await world.hub.testPush({ id: phone.id });
  expect((await phone.state()).failure).toBeUndefined();
  phone.answer = (response) => response.writeHead(410).end();
  await expect(world.hub.testPush({ id: phone.id })).rejects.toThrow("Turn notifications on again");
  expect(await phone.state()).toMatchObject({ on: false, failure: { message: expect.stringContaining("has ended") } });
  await expect(world.hub.testPush({ id: phone.id })).rejects.toEqual(refusal(409, "push_off"));
});

test("a push that the service could not take is sent again", async () => {
  const phone = await device();
  phone.answer = (response) => response.writeHead(phone.pushes.length === 1 ? 503 : 201).end();
  await laterPush(phone, "job");
  await until(async () => phone.pushes.length === 2 && !(await phone.state()).failure);
  expect(phone.titles()).toEqual([`job${on} has exited`, `job${on} has exited`]);
});

test("a subscription ends with its device, and a stalled service holds up no other device", async () => {
  const [revoked, off, moved, stalled, kept] = await Promise.all([device(), device(), device(), device(), device()]);
  await world.hub.revokeDevice({ id: revoked.id });
  await off.hub.unsubscribe();
  await moved.hub.subscribe(kept.subscription);
  expect((await kept.state()).on).toBe(false);
  stalled.answer = () => undefined;
  for (const name of ["one", "two"]) {
    await world.api.launch({ name, cwd: world.home, command: "read line" });
    await world.tmux("send-keys", "-t", (await world.session(name)).tmux.pane, "Enter");
    await kept.gets(`${name}${on} has exited`);
  }
  expect([revoked, off, moved, stalled, kept].map(({ pushes }) => pushes.length)).toEqual([0, 0, 0, 1, 2]);
});

test("an endpoint that the owner has not named, a bad key and a token are refused", async () => {
  const [phone, unnamed] = [await device(), await startPushService()];
  onTestFinished(() => unnamed.stop());
  const { endpoint, keys } = phone.subscription;
  await expect(phone.hub.subscribe({ endpoint: `${unnamed.origin}/x`, keys })).rejects.toThrow("TMUSTER_PUSH_ORIGINS");
  for (const bad of [{ p256dh: "B".repeat(87) }, { p256dh: "short" }, { auth: "" }])
    await expect(phone.hub.subscribe({ endpoint, keys: { ...keys, ...bad } })).rejects.toEqual(refusal(400, "invalid"));
  await expect(world.hub.subscribe(phone.subscription)).rejects.toEqual(refusal(400, "no_device"));
  await world.hub.testPush({ id: phone.id });
  expect([phone.pushes.length, unnamed.requests]).toEqual([1, 0]);
});
