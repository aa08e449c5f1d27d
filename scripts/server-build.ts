/** How the executable is bundled. One chunk per command keeps each quick to start. */
import { join } from "node:path";
import type { BuildOptions } from "esbuild";
import { ROUTES_MODULE, ROUTES_SOURCE } from "./inline-routes.ts";

export const serverBuild: BuildOptions = {
  absWorkingDir: join(import.meta.dirname, ".."),
  entryPoints: { tmuster: "hub/cli/main.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: ["better-sqlite3", "node-pty", "bufferutil", "utf-8-validate"],
  // Bundled CommonJS packages still call require for Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  logLevel: "warning",
  plugins: [
    {
      name: "routes",
      setup: (bundler) => bundler.onLoad({ filter: ROUTES_MODULE }, () => ({ contents: ROUTES_SOURCE })),
    },
  ],
};
