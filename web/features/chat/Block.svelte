<!-- @component A labelled box of program text that scrolls by itself. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Copy from "../../ui/Copy.svelte";

  interface Props {
    label: string;
    text: string;
    /** What the button copies, if not `text`. */
    copied?: string;
    tall?: boolean;
    /** Draws the text in some richer way. */
    children?: Snippet;
  }
  const { label, text, copied, tall = false, children }: Props = $props();
</script>

<div class="block">
  <div class="label hint"><span class="line" title={label}>{label}</span><Copy text={copied ?? text} /></div>
  {#if children}
    <div class="text">{@render children()}</div>
  {:else}
    <pre class={["text", { tall }]}>{text.replace(/\x1b\[[\d;?]*[A-Za-z]/g, "").trimEnd()}</pre>
  {/if}
</div>

<style>
  .block {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  .label {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding-left: 10px;
    background: var(--inset);
  }
  @media (pointer: fine) {
    .label {
      --target: 26px;
    }
  }
  .text {
    max-height: 340px;
    overflow: auto;
    line-height: 1.55;
  }
  pre {
    padding: 8px 10px;
    color: var(--soft);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .tall {
    max-height: none;
  }
</style>
