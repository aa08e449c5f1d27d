/**
 * Gets a fresh clone ready: installs the packages and builds, each only when it is out of date.
 * Plain JavaScript with no imports from packages, since it runs before any is installed.
 */
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
const SOURCES = ["shared", "node", "hub", "web", "scripts"];
/** Fails if the native modules are not built, or were built for another version of Node. */
const LOAD_NATIVE = 'require("node-pty"); new (require("better-sqlite3"))(":memory:")';

/** @type {(line: string) => never} */
export function fail(line) {
  console.error(`tmuster: ${line}`);
  process.exit(1);
}

/** @type {(name: string) => boolean} */
export function onPath(name) {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, name)));
}

/**
 * Quiet unless it fails.
 * @type {(program: string, args: string[], cwd?: string) => boolean}
 */
export function run(program, args, cwd = ROOT) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
  if (status !== 0) console.error(`${stdout ?? ""}${stderr ?? ""}`.trim().split("\n").slice(-40).join("\n"));
  return status === 0;
}

/** @type {(path: string) => Record<string, { version?: string, optional?: boolean }>} */
function packagesIn(path) {
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}

/**
 * Whether npm's own record of what it installed matches the lock file.
 * @type {(folder: string) => boolean}
 */
export function isInstalled(folder) {
  const installed = packagesIn(join(folder, "node_modules/.package-lock.json"));
  return Object.entries(packagesIn(join(folder, "package-lock.json"))).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
}

/** @type {(folder: string, what: string) => void} */
export function install(folder, what) {
  console.error(`Installing ${what}…`);
  if (!run("npm", ["ci", "--include=dev"], folder))
    fail("The install failed. Mend the cause above, and run this again.");
}

function installPackages() {
  if (isInstalled(ROOT) && spawnSync(process.execPath, ["-e", LOAD_NATIVE], { cwd: ROOT }).status === 0) return;
  // node-pty ships ready-built for macOS only.
  const tools = process.platform === "linux" ? [...(process.env.CXX ? [] : ["g++"]), "make", "python3"] : [];
  const missing = tools.filter((tool) => !onPath(tool)).join(" ");
  if (missing)
    fail(
      `Building the terminal module needs ${missing}. Run \`sudo apt install ${missing}\`, or your system's equivalent.`,
    );
  install(ROOT, "packages (a minute or two, the first time only)");
}

function build() {
  const files = SOURCES.flatMap((layer) => readdirSync(join(ROOT, layer), { recursive: true, withFileTypes: true }))
    .filter((file) => file.isFile() && !file.name.endsWith(".test.ts"))
    .map((file) => join(file.parentPath, file.name));
  const hash = createHash("sha256");
  for (const file of [...files.sort(), join(ROOT, "package-lock.json")]) hash.update(file).update(readFileSync(file));
  const [stamp, digest] = [join(ROOT, "dist/.built"), hash.digest("hex")];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  console.error("Building…");
  if (!run(process.execPath, ["--import", "tsx", "scripts/build.ts"])) fail("The build failed. The cause is above.");
  writeFileSync(stamp, digest);
}

export function prepare() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    fail(`Node ${process.versions.node} is too old. Install Node 20.19 or newer.`);
  if (!onPath("tmux"))
    fail("tmux is not on the PATH. Install tmux 3.2 or newer: `sudo apt install tmux` or `brew install tmux`.");
  installPackages();
  // node-pty 1.1.0 ships its macOS helper without the right to run it.
  const helper = join(ROOT, `node_modules/node-pty/prebuilds/darwin-${process.arch}/spawn-helper`);
  if (existsSync(helper)) chmodSync(helper, 0o755);
  build();
}
