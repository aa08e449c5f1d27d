<!-- @component The strip of status and controls above a terminal. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  const { children }: { children: Snippet } = $props();
</script>

<div>{@render children()}</div>

<style>
  div {
    display: flex;
    flex: none;
    align-items: center;
    gap: 2px;
    height: max(36px, var(--target) + 1px);
    padding: 0 12px;
    border-bottom: 1px solid var(--line);
    color: var(--dim);
    font-size: var(--small);
  }
  div :global(b) {
    margin-right: 8px;
    color: var(--ink);
    font-weight: 550;
  }
  div > :global(.line) {
    flex: 1;
  }
  @media (pointer: fine) {
    div {
      --target: 26px;
    }
  }
  @media (max-width: 719px) {
    div {
      padding-right: 4px;
    }
  }
</style>
