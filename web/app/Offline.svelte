<!-- @component Says that what is on screen may be out of date, and why. -->
<script lang="ts">
  import WifiOff from "@lucide/svelte/icons/wifi-off";
  import { fleet } from "./fleet.svelte.ts";
</script>

{#if "problem" in fleet.link}
  <div role="status">
    <WifiOff />
    <span>{fleet.link.problem} Reconnecting…</span>
    <button class="button quiet" onclick={() => fleet.retry()}>Try now</button>
  </div>
{/if}

<style>
  div {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 8px;
    padding: 2px 8px 2px 16px;
    border-bottom: 1px solid var(--line);
    background: var(--ask-wash);
    color: var(--ask);
    font-size: var(--small);
    font-weight: 500;
  }
</style>
