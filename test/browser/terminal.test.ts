import type { WebSocketRoute } from "playwright-core";
import { describe, expect, test } from "vitest";
import { ENVIRONMENTS } from "../harness/world.ts";
import { PHONE } from "./browser.ts";
import { shows, soon, useDashboard } from "./dashboard.ts";

describe.each(ENVIRONMENTS)("under $setting", ({ hostile }) => {
  const { world, open } = useDashboard({ hostile });

  async function shell(name: string, line: string) {
    const pane = await world.byHand(name);
    await soon(() => world.screen(pane)).toMatch(/[$#]/);
    await world.type(pane, line);
    return pane;
  }

  test("fault 13: the wheel opens tmux's history and sends no arrow keys, and search finds an early line", async () => {
    const pane = await shell("scroll", "seq -f 'line %g.' 1500; cat -v");
    const { page, terminal, history, button } = await open("scroll");
    await shows(terminal, "line 1500.");
    await terminal.hover({ force: true });
    await page.mouse.wheel(0, 300);
    await page.mouse.wheel(0, -300);
    await shows(history, "line 1490.");
    await soon(() => page.mouse.wheel(0, -600).then(() => history.innerText())).toMatch(/line 1[0-3]\d\d\./);
    await soon(() => page.mouse.wheel(0, 2000).then(() => history.count())).toBe(0);

    await button("Search the terminal").click();
    await page.getByRole("textbox", { name: "Search the history" }).fill("line 7.");
    await shows(history, "1 of 1");
    await shows(history.locator(".xterm-rows"), "line 7.");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Shift+PageUp");
    await shows(history, "line 1490.");
    await page.keyboard.type("back");
    await soon(() => history.count()).toBe(0);
    await soon(() => world.screen(pane)).toMatch(/line 1500\.\nback$/m);
  });

  test("fault 13: a finger that drags down opens the history", async () => {
    await shell("touch", "seq -f 'line %g.' 300");
    const { page, terminal, history } = await open("touch", PHONE);
    await shows(terminal, "line 300.");
    const input = await page.context().newCDPSession(page);
    const drag = async () => {
      await input.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 200, y: 200 }] });
      for (const y of [300, 400, 500, 600])
        await input.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 200, y }] });
      await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    await soon(() =>
      drag()
        .then(() => history.allInnerTexts())
        .then(String),
    ).toMatch(/line 1\d\d\./);
  });

  test("fault 14: reconnecting types nothing into the pane, even with queries still unanswered", async () => {
    const pane = await shell("replies", "clear; echo ready; cat -v");
    const { page, row, terminal } = await open();
    const sockets: WebSocketRoute[] = [];
    const answered: number[] = [];
    await page.routeWebSocket(/\/terminal/, (socket) => {
      const hub = socket.connectToServer();
      const index = sockets.push(socket) - 1;
      socket.onMessage((frame) => {
        if (frame.includes("0;276;0c")) answered.push(index);
        hub.send(frame);
      });
    });
    await page.clock.install();
    await page.reload();
    await page.evaluate(`window.WebSocket = class extends WebSocket {
      constructor(url) {
        super(url);
        this.addEventListener("message", ({ data }) => data.byteLength && (window.lastFrame = new TextDecoder().decode(data)));
      }
    }`);
    await row("replies").click();
    await shows(terminal, "ready");
    for (let round = 1; round <= 3; round++) {
      // xterm parses on a timer. With the clock stopped, it reaches these queries only once the next socket is open.
      await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 1000);
      sockets.at(-1)!.send(Buffer.from("\x1b[>c\x1b[>c"));
      await soon(() => page.evaluate("window.lastFrame")).toBe("\x1b[>c\x1b[>c");
      await page.evaluate(() => dispatchEvent(new Event("online")));
      await soon(() => page.evaluate("window.lastFrame")).not.toBe("\x1b[>c\x1b[>c");
      await page.clock.resume();
      await world.type(pane, `round ${round}`);
      await shows(terminal, `round ${round}`);
    }
    await page.locator(".room").click();
    await page.keyboard.type("end");
    await soon(() => world.screen(pane)).toMatch(/^ready\n(round \d\n){6}end$/m);
    // tmux asks once on each attach, and gets that one answer.
    expect(answered).toEqual([0, 1, 2, 3]);
  });

  test("fault 12: watching leaves the desk's size alone, and taking it over ends on leaving", async () => {
    const pane = await shell("desk", "echo at the desk");
    await world.byHand("monitor", world.home, "env", "-u", "TMUX", "tmux", "-S", world.socket, "attach", "-t", "=desk");
    await world.tmux("resize-window", "-t", "=monitor:", "-x", "100", "-y", "30");
    const size = async () =>
      /\d+x\d+/.exec(await world.tmux("display", "-p", "-t", pane, "#{window_width}x#{window_height}"))![0];
    await soon(size).toBe("100x29");
    const { page, terminal, button } = await open("desk", PHONE);
    await shows(terminal, "at the desk");
    await button("Take over size").waitFor();
    expect(await size()).toBe("100x29");
    await button("Take over size").tap();
    await button("Give size back").waitFor();
    await soon(async () => parseInt(await size())).toBeLessThan(60);
    await page.getByRole("link", { name: "All sessions" }).tap();
    await soon(size).toBe("100x29");
  });

  test("fault 15: a flood ends on Ctrl-C, and colour, wide characters, copy and paste work after it", async () => {
    await shell("flood", "yes flooding");
    const { page, terminal } = await open("flood");
    await shows(terminal, "flooding");
    await page.locator(".room").click();
    await page.keyboard.press("Control+c");
    await page.keyboard.type("clear; printf '\\e[38;2;1;200;3mtinted\\e[m \\xe6\\x97\\xa5\\xe6\\x9c\\xac\\n'\n");
    await shows(terminal, "tinted 日本");
    const word = terminal.getByText("tinted", { exact: true });
    expect(await word.evaluate((span) => getComputedStyle(span).color)).toBe("rgb(1, 200, 3)");
    await word.dblclick({ force: true });
    await page.keyboard.press("Control+c");
    await page.keyboard.press("Control+v");
    await soon(() => terminal.innerText()).toMatch(/[$#] tinted/);
  });
});
