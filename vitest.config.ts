import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", include: ["{shared,node,hub,web}/**/*.test.ts"], testTimeout: 30_000 } },
      // Each file runs real CLIs, which take a core each to start.
      {
        test: { name: "e2e", include: ["test/{e2e,browser}/**/*.test.ts"], testTimeout: 120_000, hookTimeout: 120_000 },
      },
    ],
    maxWorkers: 2,
  },
});
