import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "../../../shared/server/programs.ts";
import { launchd, systemd } from "./units.ts";

const ODD = `my "odd" 100%h $HOME it's a\\b <&> é;`;
const analyze = findProgram("systemd-analyze", process.env.PATH);

test.skipIf(!analyze).each(["plain dir 5%", ODD])("systemd takes a unit with a program in %s", (name) => {
  const home = mkdtempSync("/tmp/tmuster-unit-");
  onTestFinished(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, name));
  symlinkSync(process.execPath, join(home, name, "node"));
  const unit = systemd("hub", home, {});
  writeFileSync(join(home, unit.name), unit.text([join(home, name, "node"), ODD, ";"], { PATH: ODD, TWO: "a\nb" }));
  const verify = (more = {}) =>
    spawnSync(analyze!, ["verify", "--user", join(home, unit.name)], {
      env: { HOME: home, XDG_RUNTIME_DIR: home, ...more },
      encoding: "utf8",
    });
  const { status, stderr } = verify();
  expect([status, stderr.split("\n").filter((line) => line.includes(unit.name))]).toEqual([0, []]);
  const { stdout } = verify({ SYSTEMD_LOG_LEVEL: "debug" });
  expect(stdout).toContain(`Environment: PATH=${ODD}\n`);
  expect(stdout).toContain("KillMode: process");
});

test("a launchd agent reads back word for word", () => {
  const input = launchd("node", "/Users/a", 501).text(["/bin/node", ODD], { PATH: ODD });
  const read = "import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))";
  expect(JSON.parse(execFileSync("python3", ["-c", read], { input, encoding: "utf8" }))).toMatchObject({
    Label: "tmuster.node",
    ProgramArguments: ["/bin/node", ODD],
    EnvironmentVariables: { PATH: ODD },
    KeepAlive: { SuccessfulExit: false },
    AbandonProcessGroup: true,
  });
});
