<!-- @component A card for each node that has lost sessions. -->
<script lang="ts">
  import { fleet } from "../../app/fleet.svelte.ts";
  import Lazy from "../../ui/Lazy.svelte";

  const nodes = $derived(fleet.nodes.filter(({ state, lost }) => state === "connected" && lost));
</script>

{#if nodes.length}
  <div class="cards">
    <Lazy load={() => import("./LostCard.svelte")}>
      {#snippet children(LostCard)}
        {#each nodes as { name, lost = 0 } (name)}<LostCard node={name} count={lost} />{/each}
      {/snippet}
    </Lazy>
  </div>
{/if}

<style>
  .cards {
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, var(--column));
    justify-content: center;
    gap: 12px;
    max-height: 60%;
    padding: 24px 24px 0;
    overflow-y: auto;
  }
  @media (max-width: 719px) {
    .cards {
      padding: 10px 10px 0;
    }
  }
</style>
