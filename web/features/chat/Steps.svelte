<!-- @component The steps of a plan, and how far each is. -->
<script lang="ts">
  import Circle from "@lucide/svelte/icons/circle";
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import CircleDot from "@lucide/svelte/icons/circle-dot";
  import type { Step } from "../../../shared/model/entry.ts";

  const ICONS = { pending: Circle, active: CircleDot, done: CircleCheck };
  const { steps }: { steps: Step[] } = $props();
</script>

<ol>
  {#each steps as { text, status }, index (index)}
    {const Icon = $derived(ICONS[status])}
    <li class={status}><Icon role="img" aria-label={status} />{text}</li>
  {/each}
</ol>

<style>
  ol {
    display: grid;
    gap: 5px;
  }
  li {
    display: flex;
    gap: 8px;
    color: var(--soft);
    overflow-wrap: anywhere;
  }
  li :global(svg) {
    margin-top: 0.12em;
  }
  .done {
    color: var(--dim);
  }
  .active {
    color: var(--ink);
    font-weight: 500;
  }
</style>
