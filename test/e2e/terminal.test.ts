import { readFileSync } from "node:fs";
import { join } from "node:path";
import { spawn } from "node-pty";
import { describe, expect, onTestFinished, test } from "vitest";
import { CLOSE_BAD_FRAME, CLOSE_SESSION_GONE } from "../../shared/api/error.ts";
import { socketTo, view } from "../harness/sockets.ts";
import { useWorld } from "../harness/suite.ts";
import { ENVIRONMENTS, until } from "../harness/world.ts";

describe.each(ENVIRONMENTS)("the terminal, with $setting", ({ hostile }) => {
  const world = useWorld({ hostile });
  const ask = async (target: string, format: string) =>
    (await world.tmux("display-message", "-p", "-t", target, format)).trim();
  const size = (pane: string) => ask(pane, "#{window_width}x#{window_height}");
  const sizeBecomes = (pane: string, wanted: string) => expect.poll(() => size(pane), { timeout: 10_000 }).toBe(wanted);
  const shell = async (name: string) => {
    const pane = await world.byHand(name);
    await until(async () => (await world.screen(pane)).includes("$"));
    return pane;
  };
  const sitAtDesk = async (name: string, pane: string) => {
    const desk = spawn("tmux", ["-u", "-S", world.socket, "attach", "-t", `=${name}`], {
      cols: 180,
      rows: 41,
      env: world.env,
    });
    onTestFinished(() => desk.kill());
    await sizeBecomes(pane, "180x40");
    return desk;
  };

  test("keys go to the pane, with true colour and wide characters, and tmux's own bindings do nothing", async () => {
    const pane = await shell("plain");
    const viewer = await view(world, "plain", 90, 20);
    viewer.type("\x02c\x01c\x1b[15~q\x03");
    await viewer.shows("^C");
    viewer.type("clear; printf '\\e[38;2;1;2;3m\\xe6\\x97\\xa5\\xe6\\x9c\\xacx\\e[0m\\n'\r");
    await viewer.shows("日本x");
    const cell = viewer.terminal.buffer.active.getLine(0)!.getCell(0)!;
    expect([cell.getChars(), cell.getWidth(), cell.getFgColor()]).toEqual(["日", 2, 0x010203]);
    expect(await ask(pane, "#{session_windows} #{pane_id}")).toBe(`1 ${pane}`);
    await viewer.close();
  });

  test("fault 12: watching leaves the desk's size alone, and taking over ends when the viewer leaves", async () => {
    const pane = await shell("desk");
    await sitAtDesk("desk", pane);
    const phone = await view(world, "desk", 45, 30);
    phone.type("echo $((6*7))\r");
    await phone.shows("42");
    phone.tell({ type: "resize", cols: 50, rows: 20 });
    phone.type("echo $((6*8))\r");
    await phone.shows("48");
    expect([await size(pane), phone.layout]).toMatchObject(["180x40", { cols: 180, rows: 40, sizing: "follow" }]);

    phone.tell({ type: "take", on: true });
    await sizeBecomes(pane, "50x20");
    phone.tell({ type: "take", on: false });
    await sizeBecomes(pane, "180x40");
    await until(() => phone.layout?.cols === 180);
    phone.tell({ type: "take", on: true });
    await sizeBecomes(pane, "50x20");
    await phone.close();
    await sizeBecomes(pane, "180x40");
    expect(await world.tmux("show-options", "-wq", "-t", pane, "window-size")).toBe("");
  });

  test("fault 12: a window that nobody sits at fits the viewer, until the viewer leaves or the desk comes", async () => {
    const pane = await shell("alone");
    const before = await size(pane);
    const first = await view(world, "alone", 60, 20);
    await sizeBecomes(pane, "60x20");
    await first.close();
    await sizeBecomes(pane, before);
    expect(await world.tmux("show-options", "-wq", "-t", pane, "window-size")).toBe("");

    const second = await view(world, "alone", 70, 22, false);
    await sizeBecomes(pane, "70x22");
    await sitAtDesk("alone", pane);
    await until(async () =>
      /tmuster-view.*ignore-size/.test(await world.tmux("list-clients", "-F", "#{client_session} #{client_flags}")),
    );
    second.type("echo $((6*7))\r");
    await until(async () => (await world.screen(pane)).includes("42"));
    expect(await size(pane)).toBe("180x40");
    await second.close();
  });

  test("a viewer types into its own pane, and the desk stays on its window and pane", async () => {
    const pane = await shell("split");
    await world.session("split");
    await world.tmux("set-option", "-w", "-t", pane, "synchronize-panes", "off");
    const neighbour = await world.tmux("split-window", "-hP", "-F", "#{pane_id}", "-t", pane, "bash");
    const elsewhere = await world.tmux("new-window", "-P", "-F", "#{pane_id}", "-t", "=split:", "bash");
    await sitAtDesk("split", elsewhere);
    const viewer = await view(world, "split", 80, 24);
    await viewer.shows("$");
    viewer.type("echo $((6*7))\r");
    await until(async () => (await world.screen(pane)).includes("42"));
    expect(await world.screen(neighbour)).not.toContain("echo");
    expect([await ask("=split:", "#{pane_id}"), await ask(neighbour, "#{pane_active}")]).toEqual([elsewhere, "1"]);
    expect(viewer.layout?.pane).toMatchObject({ left: 0, cols: Number(await ask(pane, "#{pane_width}")) });
    await viewer.close();
  });

  test("watching one pane of a split window that nobody sits at squeezes no pane", async () => {
    const pane = await shell("halves");
    await world.tmux("split-window", "-h", "-t", pane, "bash");
    const before = await size(pane);
    const viewer = await view(world, "halves", 40, 20);
    await viewer.shows("$");
    expect([await size(pane), viewer.layout?.sizing]).toEqual([before, "follow"]);
    await viewer.close();
  });

  test("a zoom or a pinned size gives way only to a take-over, and comes back after it", async () => {
    const pane = await shell("zoomed");
    const other = await world.tmux("split-window", "-hP", "-F", "#{pane_id}", "-t", pane, "bash");
    await world.tmux("resize-window", "-t", pane, "-x", "100", "-y", "30", ";", "resize-pane", "-Z", "-t", other);
    const state = () => ask(other, "#{window_width} #{window_zoomed_flag} #{pane_active} #{window-size}");
    const viewer = await view(world, "zoomed", 70, 20);
    await until(() => viewer.received);
    expect([viewer.layout, await state()]).toMatchObject([
      { sizing: "follow", cols: 100, pane: null },
      "100 1 1 manual",
    ]);
    viewer.tell({ type: "take", on: true });
    await expect.poll(state, { timeout: 10_000 }).toBe("70 1 0 manual");
    await until(() => viewer.layout?.pane?.cols === 70);
    expect(await ask(pane, "#{pane_width}x#{pane_height}")).toBe("70x20");
    await viewer.close();
    await expect.poll(state, { timeout: 10_000 }).toBe("100 1 1 manual");
  });

  test("the desk steps over the hidden sessions, in both directions", async () => {
    const pane = await shell("a");
    await shell("z");
    const desk = await sitAtDesk("a", pane);
    const viewer = await view(world, "z", 80, 24);
    await viewer.shows("$");
    const deskIsOn = (name: string) =>
      until(
        async () =>
          (await world.tmux("list-clients", "-F", "#{client_pid} #{client_session} #{client_last_session}.")).includes(
            `${desk.pid} ${name}.`,
          ),
        name,
      );
    const prefix = hostile ? "\x01" : "\x02";
    desk.write(`${prefix})`);
    await deskIsOn("z a");
    desk.write(`${prefix}(`);
    await deskIsOn("a z");
    await viewer.close();
  });

  test("a window opened from a viewed pane belongs to the user's session, and a viewer cannot be switched away", async () => {
    await shell("other");
    await shell("work");
    const viewer = await view(world, "work", 80, 24);
    viewer.type("tmux new-window -n opened cat\r");
    await until(async () => (await world.tmux("list-windows", "-t", "=work:", "-F", "#W")).includes("opened"));
    viewer.type("tmux switch-client -t =other\r");
    await viewer.closed;
    await until(async () => !(await world.tmux("list-sessions")).includes("tmuster-view"));
    expect(await world.tmux("list-windows", "-t", "=work:", "-F", "#W")).toContain("opened");
  });

  test("fault 13: scrollback comes whole from tmux", async () => {
    await world.api.launch({ name: "long", cwd: "~", command: "seq 1500; exec cat" });
    const all = Array.from({ length: 1500 }, (_, index) => index + 1).join("\n");
    await until(async () => (await world.api.output({ s: "long", lines: 5000 })).output === all);
    expect((await world.api.output({ s: "long", lines: 2 })).output).toBe("1499\n1500");
  });

  test("fault 14: a terminal's repeated replies never reach the pane", async () => {
    await world.api.launch({ name: "replies", cwd: "~", command: "echo ready; cat > typed" });
    const viewer = await view(world, "replies", 80, 24);
    await viewer.shows("ready");
    viewer.type("\x1b[>0;276;0c\x1b[?1;2c");
    viewer.type("\x1b[>0;276;0cend\r");
    expect(await until(() => readFileSync(join(world.home, "typed"), "utf8"))).toBe("end\n");
    await viewer.close();
  });

  test("fault 15: a stalled viewer gets no backlog from a flood, and then the true screen", async () => {
    const pane = await shell("flood");
    const viewer = await view(world, "flood", 100, 30);
    await viewer.shows("$");
    viewer.stalled = true;
    viewer.type("timeout 1 yes \"$(printf '\\xe6\\x97\\xa5%.0s' {1..30})\" | grep -n .; echo $((6*7)) over\r");
    await until(async () => (await world.screen(pane)).includes("42 over"));
    expect(viewer.received).toBeLessThan(100_000);
    viewer.stalled = false;
    viewer.acknowledge();
    await expect.poll(viewer.text, { timeout: 10_000 }).toBe((await world.screen(pane)).replace(/ +$/gm, ""));
    await viewer.close();
  });

  test("a malformed frame closes its socket, and a stopped session closes the others", async () => {
    await shell("frames");
    for (const frame of ["{", "null", '{"type":"resize","cols":0,"rows":1e9}', '{"type":"ack","bytes":-1}']) {
      const viewer = await view(world, "frames", 80, 24);
      viewer.socket.send(frame);
      expect(await viewer.closed).toBe(CLOSE_BAD_FRAME);
    }
    for (const [path, status] of [
      ["nobody/terminal", 404],
      ["frames/terminal?cols=x", 400],
      ["%zz/terminal", 400],
    ] as const) {
      expect(await socketTo(world, `/ws/sessions/${path}`).status).toBe(status);
    }
    const viewer = await view(world, "frames", 80, 24);
    await viewer.shows("$");
    // The viewer's link to the window must not keep the pane alive.
    await world.tmux("kill-session", "-t", "=frames");
    expect(await viewer.closed).toBe(CLOSE_SESSION_GONE);
    await until(async () => !(await world.tmux("list-sessions")).includes("tmuster-view"));
  });
});
