<!-- @component Says why a session is stale. -->
<script lang="ts">
  import { fleet } from "../../app/fleet.svelte.ts";
  import Trouble from "../nodes/Trouble.svelte";

  const { name }: { name: string } = $props();
  const node = $derived(fleet.nodes.find((each) => each.name === name));
</script>

{#if node && node.state !== "connected"}
  <div class="callout" role="status">
    <h2>Stale: {name} is {node.state}</h2>
    <Trouble {node}><a class="button quiet" href="#/nodes">Show the nodes</a></Trouble>
  </div>
{/if}
