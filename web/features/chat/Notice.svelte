<!-- @component Something that happened to the conversation, rather than something said in it. -->
<script lang="ts">
  import CirclePause from "@lucide/svelte/icons/circle-pause";
  import FoldVertical from "@lucide/svelte/icons/fold-vertical";
  import Gauge from "@lucide/svelte/icons/gauge";
  import Info from "@lucide/svelte/icons/info";
  import RotateCcw from "@lucide/svelte/icons/rotate-ccw";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { Entry } from "../../../shared/model/entry.ts";
  import Block from "./Block.svelte";
  import Markdown from "./Markdown.svelte";

  const ICONS = {
    error: TriangleAlert,
    limit: Gauge,
    interrupt: CirclePause,
    compaction: FoldVertical,
    rewind: RotateCcw,
    info: Info,
  };

  const { entry }: { entry: Extract<Entry, { kind: "notice" }> } = $props();
  let open = $state(false);
</script>

{#if entry.topic === "output"}
  <Block label="Output" text={[entry.text, entry.output].filter(Boolean).join("\n")} />
{:else}
  {const Icon = $derived(ICONS[entry.topic])}
  <div class="notice {entry.topic}">
    <Icon />
    <p>
      {entry.text}
      {#if entry.output}
        <button aria-expanded={open} onclick={() => (open = !open)}>
          {open ? "Hide" : "Show"}
          {entry.topic === "compaction" ? "summary" : "details"}
        </button>
      {/if}
    </p>
  </div>
  {#if open && entry.output}
    <div class="body">
      {#if entry.topic === "compaction"}<Markdown text={entry.output} dim />{:else}<Block
          label="Details"
          text={entry.output}
        />{/if}
    </div>
  {/if}
{/if}

<style>
  .notice {
    display: flex;
    gap: 8px;
    color: var(--dim);
  }
  .notice :global(svg) {
    margin-top: 0.12em;
  }
  p {
    min-width: 0;
    overflow-wrap: anywhere;
  }
  .error,
  .limit {
    margin: 0 -4px;
    padding: 10px 14px;
    border-radius: 10px;
    background: var(--bad-wash);
    color: var(--bad);
  }
  .compaction,
  .rewind {
    margin-top: 10px;
  }
  .compaction::after,
  .rewind::after {
    content: "";
    flex: 1;
    align-self: center;
    border-top: 1px solid var(--line);
  }
  button {
    margin: -12px 0;
    padding: 12px 4px;
    text-decoration: underline;
  }
  .body {
    margin-top: 8px;
  }
</style>
