<!-- @component A sentence from the hub, with the commands in it set as code. -->
<script lang="ts">
  const { text }: { text: string } = $props();
</script>

{#each text.split("`") as part, index (index)}{#if index % 2}<code>{part}</code>{:else}{part}{/if}{/each}

<style>
  code {
    display: inline-block;
    padding: 0 4px;
    border-radius: 4px;
    background: var(--hover);
  }
</style>
