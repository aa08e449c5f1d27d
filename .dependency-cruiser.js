/** The import rules between the layers. */
const rule = (name, comment, from, to) => ({
  name,
  comment,
  severity: "error",
  from: { pathNot: "\\.test\\.ts$", ...from },
  to,
});

export default {
  forbidden: [
    rule("no-cycles", "A cycle means that two files share one job.", {}, { circular: true }),
    rule("resolvable", "Every import names something that exists.", {}, { couldNotResolve: true }),
    rule(
      "shared-stands-alone",
      "Every layer loads it.",
      { path: "^shared/" },
      { path: "^(node|hub|web|scripts|test)/" },
    ),
    rule(
      "contract-runs-anywhere",
      "The browser loads these.",
      { path: "^shared/(model|api)/" },
      { path: "^shared/server/" },
    ),
    rule("node-knows-no-hub", "A node runs by itself.", { path: "^node/" }, { path: "^(hub|web|scripts|test)/" }),
    rule("web-is-a-client", "It has only the API.", { path: "^web/" }, { path: "^(node|hub|shared/server|test)/" }),
    rule(
      "hub-serves-built-files",
      "It does not load the dashboard.",
      { path: "^hub/" },
      { path: "^(web|scripts|test)/" },
    ),
    rule(
      "one-path",
      "The hub reaches a node through its API; only its wiring starts one.",
      { path: "^hub/(?!hub\\.ts|cli/)" },
      { path: "^node/" },
    ),
    rule("node-has-one-door", "The rest of the node is its own.", { path: "^hub/" }, { path: "^node/(?!index\\.ts)" }),
    rule(
      "only-adapters-know-a-cli",
      "Others ask the adapter.",
      { path: "^node/(?!agents/(index\\.ts|[^/]+/))" },
      { path: "^node/agents/[^/]+/" },
    ),
    rule(
      "adapters-stand-apart",
      "What two share lives beside them.",
      { path: "^node/agents/([^/]+)/" },
      { path: "^node/agents/[^/]+/", pathNot: "^node/agents/$1/" },
    ),
    rule(
      "only-tmux-runs-tmux",
      "Commands are built in one folder.",
      { path: "^node/(?!tmux/)" },
      { path: "^node/tmux/(control|protocol|plumbing)\\.ts" },
    ),
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["import", "svelte", "node", "default"],
      mainFields: ["module", "main"],
    },
  },
};
