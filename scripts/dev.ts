/** `npm run dev`: rebuilds on each change, and restarts the hub when its code changes. Arguments go to the hub. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { context } from "esbuild";
import { build } from "vite";
import { serverBuild } from "./server-build.ts";

const ROOT = join(import.meta.dirname, "..");
let hub: ChildProcess | undefined;

async function restart(): Promise<void> {
  if (hub?.kill()) await once(hub, "exit");
  hub = spawn(process.execPath, [join(ROOT, "dist/tmuster.js"), "hub", ...process.argv.slice(2)], { stdio: "inherit" });
}

// What is built here is not compressed, so the next `npm start` builds again.
rmSync(join(ROOT, "dist/.built"), { force: true });
await build({ configFile: join(ROOT, "web/vite.config.ts"), logLevel: "warn", build: { watch: {}, minify: false } });
const server = await context({
  ...serverBuild,
  plugins: [
    ...(serverBuild.plugins ?? []),
    { name: "restart", setup: (bundler) => bundler.onEnd(({ errors }) => (errors.length ? undefined : restart())) },
  ],
});
await server.watch();
