/** Builds `dist/`: the `tmuster` executable and the dashboard. Give `server` to build only the first. */
import { chmod, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";
import { build } from "esbuild";
import { serverBuild } from "./server-build.ts";

const DIST = join(import.meta.dirname, "../dist");

async function buildServer(): Promise<void> {
  await rm(join(DIST, "chunks"), { recursive: true, force: true });
  await build(serverBuild);
  await chmod(join(DIST, "tmuster.js"), 0o755);
}

async function buildWeb(): Promise<void> {
  const vite = await import("vite");
  await vite.build({ configFile: join(import.meta.dirname, "../web/vite.config.ts"), logLevel: "warn" });
  const names = await readdir(join(DIST, "web"), { recursive: true });
  const compress = async (path: string): Promise<void> => {
    const content = await readFile(path);
    // Browsers take Brotli only over HTTPS. Its last two levels take ten times as long for a few per cent.
    await writeFile(
      `${path}.br`,
      await promisify(brotliCompress)(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }),
    );
    await writeFile(`${path}.gz`, await promisify(gzip)(content, { level: 9 }));
  };
  await Promise.all(
    names.filter((name) => /\.(js|css|svg)$/.test(name)).map((name) => compress(join(DIST, "web", name))),
  );
}

await Promise.all([buildServer(), process.argv.includes("server") || buildWeb()]);
