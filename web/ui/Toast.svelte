<!-- @component Shows the last failed action for a while. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { toast } from "./toast.svelte.ts";

  const SHOWN_MS = 10_000;

  $effect(() => {
    if (!toast.text) return;
    const timer = setTimeout(() => (toast.text = ""), SHOWN_MS);
    return () => clearTimeout(timer);
  });
</script>

{#if toast.text}
  <div class="toast" role="alert">
    <span class="problem">{toast.text}</span>
    <button class="button icon" aria-label="Dismiss" onclick={() => (toast.text = "")}><X /></button>
  </div>
{/if}

<style>
  .toast {
    position: absolute;
    z-index: 20;
    inset: calc(var(--bar) + 12px) 12px auto;
    display: flex;
    align-items: center;
    gap: 8px;
    width: fit-content;
    max-width: min(560px, 100% - 24px);
    margin: auto;
    padding: 6px 6px 6px 14px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--raised);
    box-shadow: var(--shadow);
  }
</style>
