<!-- @component A run of tool calls and reasoning: a line each while the turn lasts, one line in all after it. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import { counted, duration } from "../../ui/figures.ts";
  import Act from "./Act.svelte";
  import type { Run } from "./fold.ts";
  import type { Thread } from "./thread.ts";

  const { run, thread }: { run: Run; thread: Thread } = $props();
  const tools = $derived(run.entries.filter((entry) => entry.kind === "tool"));
  const failed = $derived(tools.filter(({ state }) => state === "failed").length);
  const folds = $derived(!run.live && tools.length > 0 && run.entries.length > 1);
  let open = $state(false);
</script>

<div class="work">
  {#if folds}
    <button aria-expanded={open} onclick={() => (open = !open)}>
      <ChevronRight />
      <span>
        Worked{run.ms === undefined ? "" : ` ${duration(run.ms)}`} · {counted(tools.length, "tool")}
        {#if failed}· <span class="problem">{failed} failed</span>{/if}
      </span>
    </button>
  {/if}
  {#if open || !folds}
    <div class={{ inside: folds }}>
      <!-- What the user is reading does not fold away when the turn ends. -->
      {#each run.entries as entry (entry.id)}<Act {entry} {thread} onopen={() => (open = true)} />{/each}
    </div>
  {/if}
</div>

<style>
  .work {
    --row: 26px;
    margin: -3px 0;
  }
  button {
    display: flex;
    align-items: center;
    gap: 7px;
    height: var(--row);
    padding-right: 6px;
    border-radius: 6px;
    color: var(--dim);
  }
  button:hover {
    color: var(--ink);
  }
  button[aria-expanded="true"] :global(svg) {
    rotate: 90deg;
  }
  .inside {
    margin-left: 7px;
    padding-left: 14px;
    border-left: 1px solid var(--line);
  }
  @media (pointer: coarse) {
    .work {
      --row: 44px;
      margin: -8px 0;
      font-size: 14px;
    }
  }
</style>
