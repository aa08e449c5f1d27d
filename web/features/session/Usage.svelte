<!-- @component The model in use, and how full its context is. -->
<script lang="ts">
  import type { ChatInfo } from "../../../shared/model/entry.ts";
  import { compact } from "../../ui/figures.ts";

  const { info }: { info: ChatInfo } = $props();
  const { model, contextTokens: used, contextWindow: size } = $derived(info);
  const percent = $derived(used && size ? Math.min(100, Math.round((used / size) * 100)) : undefined);
</script>

<p class="hint">
  {#if model}<span class="line">{model}</span>{/if}
  {#if model && used}<span>·</span>{/if}
  {#if used}
    {#if percent !== undefined}<span class={["ring", { full: percent >= 85 }]} style:--part="{percent}%"></span>{/if}
    <span title="Tokens in the context">{compact(used)}{size ? ` of ${compact(size)}` : ""} context</span>
  {/if}
</p>

<style>
  p {
    display: flex;
    align-items: center;
    gap: 5px;
    min-width: 0;
    margin-right: 10px;
    white-space: nowrap;
  }
  .ring {
    flex: none;
    width: 12px;
    height: 12px;
    border-radius: 50%;
    background: conic-gradient(currentColor var(--part), var(--edge) 0);
    mask: radial-gradient(transparent 3.4px, #000 4px);
  }
  .full {
    color: var(--ask);
  }
</style>
