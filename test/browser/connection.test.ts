import { once } from "node:events";
import { createServer, request } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { ENVIRONMENTS } from "../harness/world.ts";
import { PHONE } from "./browser.ts";
import { shows, useDashboard } from "./dashboard.ts";

describe.each(ENVIRONMENTS)("under $setting", ({ hostile }) => {
  const { world, device, open } = useDashboard({ hostile });

  test("fault 19: a phone that comes back replaces a socket that is dead but looks open", async () => {
    const { page, row } = await open(undefined, PHONE);
    let silence = () => {};
    await page.routeWebSocket(/events/, (socket) => {
      const hub = socket.connectToServer();
      silence = () => hub.onMessage(() => {});
    });
    await world.byHand("earlier");
    await page.reload();
    await row("earlier").waitFor();
    silence();
    await world.byHand("missed");
    await world.session("missed");
    expect(await row("missed").count()).toBe(0);
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await row("missed").waitFor();
  });

  test("fault 20: the dashboard works under a proxy's sub-path", async () => {
    const hub = { host: "127.0.0.1", port: Number(new URL(world.url).port) };
    const strays: string[] = [];
    const strip = (path = "") => (path.startsWith("/tools/") ? path.slice(6) : (strays.push(path), "/nowhere"));
    const proxy = createServer((incoming, reply) => {
      const { method, headers, url } = incoming;
      const onward = request({ ...hub, method, headers, path: strip(url) }, (answer) =>
        answer.pipe(reply.writeHead(answer.statusCode!, answer.headers)),
      );
      incoming.pipe(onward.on("error", () => reply.destroy()));
    }).on("upgrade", ({ url, headers }, socket) => {
      const onward = connect(hub).on("error", () => socket.destroy());
      const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
      onward.write(`GET ${strip(url)} HTTP/1.1\r\n${lines.join("")}\r\n`);
      socket
        .on("error", () => onward.destroy())
        .pipe(onward)
        .pipe(socket);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => proxy.close().closeAllConnections());

    await world.byHand("proxied");
    const { page, row, terminal } = await device();
    const { code } = await world.hub.loginLink();
    await page.goto(`http://127.0.0.1:${(proxy.address() as AddressInfo).port}/tools/#/login/${code}`);
    await row("proxied").click();
    await shows(terminal, "~ ");
    expect(strays).toEqual([]);
  });
});
