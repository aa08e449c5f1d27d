<!-- @component Says that a session has exited, with the ways on from there. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Mark from "../../ui/Mark.svelte";

  interface Props {
    title: string;
    problem?: string;
    children: Snippet;
  }
  const { title, problem, children }: Props = $props();
</script>

<div class="callout" role="group" aria-label={title}>
  <h2><Mark tone="ended" />{title}</h2>
  {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
  <div class="actions">{@render children()}</div>
</div>

<style>
  h2 {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  .actions {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
    margin-top: 6px;
  }
</style>
