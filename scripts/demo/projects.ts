/** The demo's small projects, and what the scripted model does in them. */
import type { Step } from "../../test/harness/model/index.ts";

export interface Project {
  name: string;
  branch: string;
  agent: "claude" | "codex";
  /** Started in tmux as a user would, and found by the hub. */
  byHand?: boolean;
  files: Record<string, string>;
  prompt: string;
  title: string;
  steps: Step[];
}

const REDIRECT = `export function loginRedirect(requested) {
  const url = new URL(requested, "https://app.example");
  const next = url.pathname;
  return \`/login?next=\${encodeURIComponent(next)}\`;
}
`;

const REDIRECT_TEST = `import assert from "node:assert";
import test from "node:test";
import { loginRedirect } from "./redirect.mjs";

test("keeps the path", () => assert.equal(loginRedirect("/a"), "/login?next=%2Fa"));
test("keeps the query", () => assert.equal(loginRedirect("/a?b=1"), "/login?next=%2Fa%3Fb%3D1"));
`;

const RUN_TESTS = { shell: "node --test --test-reporter=spec" };

export const PROJECTS: Project[] = [
  {
    name: "api-auth",
    branch: "fix/login",
    agent: "claude",
    files: {
      "redirect.mjs": REDIRECT,
      "redirect.test.mjs": REDIRECT_TEST,
      ".claude/settings.json": JSON.stringify({ permissions: { allow: ["Edit", "Bash(node --test:*)"] } }),
    },
    prompt: "After signing in, people lose their search filters. Find out why and fix it.",
    title: "Fix the login redirect",
    steps: [
      {
        think: "The filters live in the query string, so the redirect probably drops it.",
        tools: [{ read: "redirect.mjs" }, RUN_TESTS],
      },
      {
        wait: 1500,
        tools: [
          {
            edit: "redirect.mjs",
            from: "  const next = url.pathname;",
            to: "  const next = url.pathname + url.search;",
          },
        ],
      },
      { wait: 1000, tools: [RUN_TESTS] },
      {
        text:
          "The redirect **dropped the query string**: `loginRedirect` kept only the path, so `/search?tag=open` came back as `/search`.\n\n" +
          "```js\nconst next = url.pathname + url.search;\n```\n\n" +
          "- `keeps the query` failed before the change, and both tests pass now.\n" +
          "- The fragment never reaches the server, so it still is not kept.",
      },
    ],
  },
  {
    name: "billing",
    branch: "invoice-rounding",
    agent: "codex",
    files: {
      "total.mjs": "export const total = (lines) => lines.reduce((sum, line) => sum + line.price * line.count, 0);\n",
    },
    prompt: "Invoice totals are sometimes off by a cent. Move the sums to integer cents.",
    title: "Sum invoices in cents",
    steps: [
      {
        tools: [
          {
            plan: [
              ["Find where totals are summed", "in_progress"],
              ["Sum in integer cents", "pending"],
              ["Check last year's invoices", "pending"],
            ],
          },
        ],
      },
      { tools: [{ shell: "grep -n reduce total.mjs" }] },
      {
        text: "Prices are summed as floats. I'll round each line to cents first.",
        tools: [
          {
            edit: "total.mjs",
            from: "export const total = (lines) => lines.reduce((sum, line) => sum + line.price * line.count, 0);",
            to: "const cents = (line) => Math.round(line.price * 100) * line.count;\nexport const total = (lines) => lines.reduce((sum, line) => sum + cents(line), 0) / 100;",
          },
        ],
      },
      {
        tools: [
          {
            plan: [
              ["Find where totals are summed", "completed"],
              ["Sum in integer cents", "completed"],
              ["Check last year's invoices", "in_progress"],
            ],
          },
        ],
      },
      { wait: 10 * 60_000, text: "Totals are now summed in integer cents." },
    ],
  },
  {
    name: "docs-site",
    branch: "main",
    agent: "claude",
    byHand: true,
    files: { "index.md": "# Welcome\n", "build/index.html": "<h1>Old welcome</h1>\n" },
    prompt: "The published site still shows the old heading. Clear the stale build.",
    title: "Clear the stale build",
    steps: [
      {
        text: "`build/` is older than `index.md`. I'll remove it so that the next build starts clean.",
        tools: [{ shell: "rm -r build" }],
      },
      { text: "The stale build is gone." },
    ],
  },
  {
    name: "importer",
    branch: "main",
    agent: "codex",
    files: { "orders.csv": "id;amount\n1;12,50\n2;8,00\n" },
    prompt: "Why does orders.csv import as a single column?",
    title: "Explain the CSV import",
    steps: [
      { tools: [{ shell: "head -3 orders.csv" }] },
      {
        text: "The file is separated by **semicolons** and uses decimal commas, as a German spreadsheet saves it. Pass `;` as the delimiter.",
      },
    ],
  },
];

export function anyOtherPrompt(): Step[] {
  return [
    { wait: 400, tools: [{ shell: "ls" }] },
    {
      wait: 400,
      text: "Your message arrived. The CLI is real, but this demo's model only follows a script: it listed the folder, and that is all it can do.",
    },
  ];
}
