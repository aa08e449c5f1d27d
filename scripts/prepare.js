/**
 * Gets a fresh clone ready: installs the packages and builds, each only when it is out of date.
 * Plain JavaScript with no imports from packages, since it runs before any is installed.
 */
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";

export const ROOT = join(import.meta.dirname, "..");
const SOURCES = ["shared", "node", "hub", "web", "scripts"];

/** @param {string} line @returns {never} */
export function fail(line) {
  console.error(`tmuster: ${line}`);
  process.exit(1);
}

/** @param {string} name @returns {boolean} */
export function onPath(name) {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, name)));
}

/** Quiet unless it fails. @param {string} program @param {string[]} args @param {string} cwd @returns {boolean} */
export function run(program, args, cwd = ROOT) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
  if (status !== 0) console.error(`${stdout ?? ""}${stderr ?? ""}`.trim().split("\n").slice(-40).join("\n"));
  return status === 0;
}

/** Does `job` unless `stamp` shows that it was done for these files. @param {string} stamp @param {string[]} files @param {() => void} job */
function unlessDone(stamp, files, job) {
  // Native modules are built for one version of Node's ABI.
  const hash = files.reduce(
    (sum, file) => sum.update(file).update(readFileSync(file)),
    createHash("sha256").update(process.versions.modules),
  );
  const digest = hash.digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  job();
  writeFileSync(stamp, digest);
}

/** @param {string} folder @param {string} what @param {() => void} [check] runs first */
export function install(folder, what, check) {
  unlessDone(join(folder, "node_modules/.installed"), [join(folder, "package-lock.json")], () => {
    check?.();
    console.error(`Installing ${what}…`);
    if (!run("npm", ["ci", "--include=dev"], folder))
      fail(`Installing ${what} failed. Mend the cause above, and run this again.`);
  });
}

function checkCompiler() {
  // node-pty ships ready-built for macOS only.
  const missing =
    process.platform === "linux" &&
    [process.env.CXX?.split("/").pop() ?? "g++", "make", "python3"].filter((tool) => !onPath(tool));
  if (missing && missing.length)
    fail(
      `Building the terminal module needs ${missing.join(", ")}. Run \`sudo apt install g++ make python3\`, or your system's equivalent.`,
    );
}

export function prepare() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    fail(`Node ${process.versions.node} is too old. Install Node 20.19 or newer.`);
  if (!onPath("tmux"))
    fail("tmux is not on the PATH. Install tmux 3.2 or newer: `sudo apt install tmux` or `brew install tmux`.");
  install(ROOT, "packages (a minute or two, the first time only)", checkCompiler);
  // node-pty 1.1.0 ships its macOS helper without the right to run it.
  const helper = join(ROOT, `node_modules/node-pty/prebuilds/darwin-${process.arch}/spawn-helper`);
  if (existsSync(helper)) chmodSync(helper, 0o755);

  const sources = SOURCES.flatMap((layer) => readdirSync(join(ROOT, layer), { recursive: true, withFileTypes: true }))
    .filter((file) => file.isFile() && !file.name.endsWith(".test.ts"))
    .map((file) => join(file.parentPath, file.name));
  unlessDone(join(ROOT, "dist/.built"), [...sources.sort(), join(ROOT, "package-lock.json")], () => {
    console.error("Building…");
    if (!run(process.execPath, ["--import", "tsx", "scripts/build.ts"])) fail("The build failed. The cause is above.");
  });
}
