<!-- @component Stands in for a conversation that is unknown or unreadable: the reason, and the pane's own text. -->
<script lang="ts">
  import Info from "@lucide/svelte/icons/info";
  import type { ChatPage } from "../../../shared/model/entry.ts";

  const { page, onpick }: { page: ChatPage; onpick?: () => void } = $props();
</script>

<pre>{page.pane?.trimEnd()}</pre>
<div role="note">
  <Info />
  <p>{page.notice ?? "There is no transcript, so this is the pane's text."}</p>
  {#if onpick}<button class="button primary" onclick={onpick}>Choose conversation</button>{/if}
</div>

<style>
  pre {
    flex: 1;
    overflow-x: auto;
    color: var(--soft);
  }
  div {
    position: sticky;
    bottom: 8px;
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 10px;
    margin: 0 -4px -12px;
    padding: 10px 14px;
    border-radius: 12px;
    background: var(--inset);
    color: var(--soft);
  }
  p {
    flex: 1 1 200px;
  }
</style>
