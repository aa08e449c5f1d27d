<!-- @component A page's title, with the way back and its actions. -->
<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import type { Snippet } from "svelte";
  import { phone } from "./screen.ts";

  const { title, children }: { title: string; children?: Snippet } = $props();
</script>

<header>
  {#if phone.current}<a class="button icon" href="#/" aria-label="All sessions"><ChevronLeft /></a>{/if}
  <h1 class="line">{title}</h1>
  {@render children?.()}
</header>

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    height: var(--bar);
    padding: 0 12px 0 24px;
    border-bottom: 1px solid var(--line);
  }
  a {
    font-size: 19px;
  }
  h1 {
    flex: 1;
    font-size: calc(var(--prose) + 1px);
  }
  header :global(nav) {
    display: flex;
    gap: 2px;
  }
  header :global(nav .button.quiet) {
    padding: 0 12px;
  }
  @media (max-width: 719px) {
    header {
      padding: 0 10px 0 0;
    }
  }
</style>
