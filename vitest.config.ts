import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", include: ["{shared,node,hub,web}/**/*.test.ts"], testTimeout: 30_000 } },
      // Each file runs real CLIs, which take a core each to start, and can lose a key of a test's own under load.
      {
        test: {
          name: "e2e",
          include: ["test/{e2e,matrix,browser}/**/*.test.ts"],
          testTimeout: 120_000,
          retry: process.env.CI ? 2 : 0,
          hookTimeout: 120_000,
        },
      },
    ],
    maxWorkers: 2,
  },
});
