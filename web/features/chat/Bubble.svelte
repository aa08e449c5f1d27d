<!-- @component The user's own words, as plain text. -->
<script lang="ts">
  /** A pasted log should not push the answer off the screen. */
  const SHORT_CHARS = 1200;
  const SHORT_LINES = 14;

  interface Props {
    text: string;
    note?: string;
    command?: boolean;
    pending?: boolean;
  }
  const { text, note, command = false, pending = false }: Props = $props();
  const short = $derived(text.slice(0, SHORT_CHARS).split("\n", SHORT_LINES).join("\n"));
  const long = $derived(text.length > short.length + 80);
  let open = $state(false);
</script>

<div class={["bubble", { pending }]}>
  <span class="unseen">You:</span>
  <p class={{ mono: command }}>{long && !open ? `${short}…` : text}</p>
  {#if long}
    <button class="hint" aria-expanded={open} onclick={() => (open = !open)}>{open ? "Show less" : "Show more"}</button>
  {/if}
  {#if note}<span class="note hint">{note}</span>{/if}
</div>

<style>
  .bubble {
    position: relative;
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    justify-content: space-between;
    gap: 0 12px;
    margin: 0 -4px;
    padding: 9px 14px;
    border-radius: 10px;
    background: var(--inset);
    font-size: var(--prose);
    line-height: 1.55;
  }
  .pending {
    color: var(--soft);
  }
  p {
    min-width: 0;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .mono {
    font-size: var(--body);
  }
  button {
    flex-basis: 100%;
    min-height: var(--target);
    font-weight: 500;
  }
  .note {
    margin-left: auto;
  }
</style>
