<!-- @component Shows a part of the dashboard whose code is fetched on first use. -->
<script lang="ts" generics="Part">
  import type { Snippet } from "svelte";
  import Blank from "./Blank.svelte";

  const { load, children }: { load: () => Promise<{ default: Part }>; children: Snippet<[Part]> } = $props();
</script>

{#await load() then part}
  {@render children(part.default)}
{:catch}
  <Blank title="This part did not load" text="The hub is out of reach, or it has been updated.">
    <button class="button" onclick={() => location.reload()}>Reload</button>
  </Blank>
{/await}
