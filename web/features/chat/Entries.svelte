<!-- @component A conversation's entries, with each finished run of tools folded to one line. -->
<script lang="ts">
  import type { Entry } from "../../../shared/model/entry.ts";
  import { fold } from "./fold.ts";
  import Said from "./Said.svelte";
  import type { Thread } from "./thread.ts";
  import Work from "./Work.svelte";

  const { entries, thread, working }: { entries: Entry[]; thread: Thread; working: boolean } = $props();
  const rows = $derived(fold(entries, working));
</script>

{#each rows as row, index (row.id)}
  {#if row.kind === "run"}
    <Work run={row} {thread} />
  {:else}
    {const next = $derived(rows[index + 1])}
    <Said entry={row} {thread} closing={next ? next.kind === "user" : !working} />
  {/if}
{/each}
