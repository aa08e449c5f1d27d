<!-- @component The changes to one file. -->
<script lang="ts">
  import type { Diff } from "../../../shared/model/entry.ts";
  import Block from "./Block.svelte";
  import { linesOf } from "./hunks.ts";

  /** Past this many lines an element for each would stall the page, so the patch is shown as plain text. */
  const DRAWN_LINES = 5000;

  const { diff }: { diff: Diff } = $props();
  const lines = $derived(linesOf(diff.patch));
</script>

{#snippet drawn()}
  <div class="lines mono">
    {#each lines as { kind, text, number }, index (index)}<div class={kind} data-number={number}>{text}</div>{/each}
  </div>
{/snippet}

<Block label={diff.path} text={diff.patch} children={lines.length <= DRAWN_LINES ? drawn : undefined} />

<style>
  .lines {
    width: max-content;
    min-width: 100%;
    padding: 4px 0;
    font-size: var(--small);
  }
  .lines div {
    padding-right: 10px;
    white-space: pre;
    tab-size: 4;
  }
  .lines div::before {
    content: attr(data-number);
    display: inline-block;
    width: 4.5ch;
    margin-right: 1.5ch;
    color: var(--dim);
    text-align: right;
  }
  .hunk {
    color: var(--dim);
  }
  .added {
    background: var(--added-wash);
  }
  .removed {
    background: var(--bad-wash);
  }
</style>
