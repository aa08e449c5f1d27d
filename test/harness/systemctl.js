/** Stands in for `systemctl --user`: notes each call, and runs a unit's ExecStart with its Environment. */
import { spawn } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";

const { HOME } = process.env;
const [, verb, , unit] = process.argv.slice(2);
appendFileSync(`${HOME}/systemctl.calls`, `${process.argv.slice(2).join(" ")}\n`);
if (verb === "enable") {
  const text = readFileSync(`${HOME}/.config/systemd/user/${unit}`, "utf8");
  const words = (key) =>
    [...text.matchAll(new RegExp(`^${key}=(.*)`, "gm"))]
      .flatMap(([, line]) => line.match(/"(\\.|[^"\\])*"/g))
      .map((word) => JSON.parse(word).replaceAll("%%", "%"));
  const [program, ...args] = words("ExecStart").map((word) => word.replaceAll("$$", "$"));
  const env = {
    HOME,
    INVOCATION_ID: "1",
    ...Object.fromEntries(words("Environment").map((one) => one.split(/=(.*)/s, 2))),
  };
  const service = spawn(program, args, { env, detached: true, stdio: "ignore" });
  appendFileSync(`${HOME}/${unit}.pids`, `${service.pid}\n`);
  service.unref();
} else if (verb === "disable") {
  process.kill(Number(readFileSync(`${HOME}/${unit}.pids`, "utf8").trim().split("\n").at(-1)));
}
