/** Builds the dashboard into dist/web. */
import { join } from "node:path";
import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";
import { ROUTES_MODULE, ROUTES_SOURCE } from "../scripts/inline-routes.ts";

export default defineConfig({
  root: import.meta.dirname,
  base: "./",
  plugins: [
    { name: "inline-routes", enforce: "pre", load: (id) => (ROUTES_MODULE.test(id) ? ROUTES_SOURCE : null) },
    svelte(),
  ],
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    // The large chunks are xterm and the grammars, which load on demand.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    rolldownOptions: {
      input: {
        index: join(import.meta.dirname, "index.html"),
        sw: join(import.meta.dirname, "features/notify/worker.ts"),
      },
      // A browser looks for a new worker at the old one's address.
      output: { entryFileNames: ({ name }) => (name === "sw" ? "sw.js" : "assets/[name]-[hash].js") },
    },
  },
});
