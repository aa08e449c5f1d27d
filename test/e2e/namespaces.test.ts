import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { findProgram, run } from "../../shared/server/programs.ts";
import { Machine } from "../harness/machine.ts";
import { EXECUTABLE, startServer, stopServer } from "../harness/remote.ts";
import { until } from "../harness/world.ts";

const IP = findProgram("ip", `${process.env.PATH}:/usr/sbin:/sbin`) ?? "ip";
const ip = (line: string) => run(IP, line.split(" "), {});

// Both ends have a namespace of their own, so that the link between them is all the network that there is.
test("a node in another network namespace is paired by its code, and comes back with its link", async (t) => {
  const [near, far] = ["hub", "node"].map((role) => `tmuster-${role}-${randomBytes(4).toString("hex")}`);
  for (const space of [near, far]) {
    await ip(`netns add ${space}`).catch(() => t.skip("It needs iproute2, and the right to make a namespace."));
    t.onTestFinished(async () => void (await ip(`netns delete ${space}`)));
  }
  await ip(`-n ${near} link add wire type veth peer name wire netns ${far}`).catch(() => t.skip("It needs veth."));

  const start = async (space: string, address: string, args: string[]) => {
    for (const line of [`address add ${address}/24 dev wire`, "link set wire up", "link set lo up"])
      await ip(`-n ${space} ${line}`);
    const machine = await new Machine().start();
    t.onTestFinished(() => machine.stop());
    return async () => {
      await until(async () => (await ip(`-n ${space} link show wire`)).includes("state UP"));
      const server = await startServer(args, machine.env, [IP, "netns", "exec", space]);
      t.onTestFinished(() => stopServer(server.process, "SIGTERM"));
      return { machine, ...server };
    };
  };
  // A link counts as running only when both its ends are up.
  const starts = [
    await start(near!, "192.0.2.1", ["hub"]),
    await start(far!, "192.0.2.2", ["node", "--host", "0.0.0.0", "--pair"]),
  ];
  const [hub, node] = await Promise.all(starts.map((server) => server()));
  const cli = async (...args: string[]) =>
    JSON.parse(
      await run(IP, ["netns", "exec", near!, process.execPath, EXECUTABLE, ...args, "--json"], hub.machine.env),
    );
  const devbox = async () => (await cli("nodes")).nodes.find(({ name }) => name === "devbox");

  expect(node).toMatchObject({ advertised: "http://192.0.2.2:8081", warning: expect.stringContaining("LAN") });
  await cli("nodes", "add", "devbox", "--code", node.code);
  expect(await devbox()).toMatchObject({ state: "connected", url: node.advertised });
  await cli("new", "cat", "--node", "devbox", "--command", "cat >> heard");
  expect((await cli("send", "cat", "before")).state).toBe("delivered");

  await ip(`-n ${far} link set wire down`);
  const cut = ["send", "cat", "during", "--key", "k"];
  await expect(cli(...cut)).rejects.toThrow();
  await until(async () => (await devbox()).state === "disconnected");
  expect((await cli("ls")).sessions).toMatchObject([{ name: "cat", stale: true }]);

  await ip(`-n ${far} link set wire up`);
  await until(async () => (await devbox()).state === "connected");
  expect((await cli(...cut)).state).toBe("delivered");
  await cli("send", "cat", "after");
  await expect
    .poll(() => readFileSync(`${node.machine.home}/heard`, "utf8"), { timeout: 10_000 })
    .toBe("before\nduring\nafter\n");
});
