<!-- @component All of what a prompt asks about. A phone shows no scroll bar, so words say when there is more. -->
<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import type { Prompt } from "../../../shared/model/prompt.ts";
  import Patch from "../chat/Patch.svelte";
  import { relative } from "../chat/thread.ts";

  const { prompt, cwd }: { prompt: Prompt; cwd: string } = $props();
  const text = $derived(prompt.screen ?? prompt.subject);
  let shown = $state(0);
  let whole = $state(0);
  let top = $state(0);

  /** These characters would reorder a command on screen, so that it reads as another. */
  const plain = (source: string): string =>
    source.replace(/\p{Bidi_Control}/gu, (mark) => `<U+${mark.charCodeAt(0).toString(16).toUpperCase()}>`);
</script>

{#if prompt.diffs?.length || text}
  <div class="subject">
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div
      class={["scroller", { screen: prompt.screen }]}
      role="group"
      aria-label="What is asked about"
      tabindex="0"
      bind:clientHeight={shown}
      onscroll={(event) => (top = event.currentTarget.scrollTop)}
    >
      <div bind:offsetHeight={whole}>
        {#each prompt.diffs ?? [] as { path, patch }, index (index)}
          <Patch diff={{ path: plain(relative(path, { cwd })), patch: plain(patch) }} />
        {:else}
          <pre>{plain(text ?? "")}</pre>
        {/each}
      </div>
    </div>
    {#if !prompt.screen && whole - shown - top > 4}<p class="hint"><ArrowDown />Scroll for the rest</p>{/if}
  </div>
{/if}

<style>
  .subject {
    position: relative;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--page);
  }
  .scroller {
    max-height: calc(var(--view-height, 100dvh) * 0.28);
    overflow-y: auto;
  }
  pre {
    padding: 8px 10px;
    line-height: 1.55;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  /* A screen keeps its rows, and opens at its end, where a dialog is. */
  .screen {
    display: flex;
    flex-direction: column-reverse;
    max-height: calc(var(--view-height, 100dvh) * 0.36);
  }
  .screen pre {
    width: max-content;
    font-size: 12px;
    line-height: 1.3;
    white-space: pre;
  }
  /* One scroller, in one direction: nothing of a diff hides in a box of its own. */
  .subject .scroller :global(.block) {
    border: 0;
    border-radius: 0;
  }
  .subject .scroller :global(.text) {
    max-height: none;
  }
  .subject .scroller :global(.label .line) {
    overflow-wrap: anywhere;
    white-space: normal;
  }
  .subject .scroller :global(.lines) {
    width: auto;
  }
  .subject .scroller :global(.lines div) {
    padding-left: 6ch;
    overflow-wrap: anywhere;
    text-indent: -6ch;
    white-space: pre-wrap;
  }
  .subject .scroller :global(.lines div::before) {
    text-indent: 0;
  }
  p {
    position: absolute;
    inset: auto 0 0;
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 4px;
    padding: 2px;
    border-top: 1px solid var(--line);
    background: var(--inset);
    color: var(--ink);
    pointer-events: none;
  }
</style>
