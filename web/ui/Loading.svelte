<!-- @component Stands in for content on its way. It fades in late, so that a quick load shows no flash. -->
<script lang="ts">
  const { label }: { label: string } = $props();
</script>

<div role="status" aria-label={label}>
  {#each [46, 82, 38, 70, 52, 76] as width (width)}<span style:width="{width}%"></span>{/each}
</div>

<style>
  div {
    display: grid;
    flex: 1;
    align-content: start;
    gap: 10px;
    padding: 20px;
    animation: appear 0.3s 0.25s both;
  }
  span {
    max-width: 480px;
    height: 10px;
    border-radius: 5px;
    background: var(--chosen);
  }
  span:nth-child(even) {
    margin-bottom: 16px;
    background: var(--hover);
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
