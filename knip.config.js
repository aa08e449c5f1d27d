import { compile } from "svelte/compiler";

export default {
  entry: [
    "hub/cli/{main.ts,commands/*.ts}",
    "web/{app/main.ts,features/notify/worker.ts,vite.config.ts,svelte.config.js}",
    "scripts/{demo,bench,soak}/main.ts",
    "scripts/{build.ts,dev.ts,setup.js,start.js}",
    "test/{record.ts,browser/screenshot.ts,matrix/lab.js,harness/systemctl.js}",
    "test/harness/tailscale.js",
    "**/*.test.ts",
  ],
  project: ["{shared,node,hub,web,scripts,test}/**/*.{ts,js,svelte}", "!test/clis"],
  ignoreDependencies: ["@fontsource-variable/.*"],
  ignoreBinaries: ["shellcheck"],
  ignoreExportsUsedInFile: true,
  // knip's own reading of a component misses the imports in its markup, such as `{#await import(…)}`.
  compilers: { svelte: (source, filename) => compile(source, { filename }).js.code },
};
