<!-- @component The handle between chat and terminal. `share` is the terminal's part of the width. -->
<script lang="ts">
  let { share = $bindable(), onchange }: { share: number; onchange: () => void } = $props();
  let handle: HTMLElement;

  function set(next: number): void {
    share = Math.min(0.7, Math.max(0.25, next));
    onchange();
  }

  function drag(event: PointerEvent): void {
    const row = handle.parentElement?.getBoundingClientRect();
    if (row && handle.hasPointerCapture(event.pointerId)) set((row.right - event.clientX) / row.width);
  }

  function nudge(event: KeyboardEvent): void {
    const by = { ArrowLeft: 0.03, ArrowRight: -0.03 }[event.key];
    if (by) set(share + by);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  bind:this={handle}
  role="separator"
  tabindex="0"
  aria-label="Terminal width"
  aria-orientation="vertical"
  aria-valuenow={Math.round(share * 100)}
  onpointerdown={(event) => handle.setPointerCapture(event.pointerId)}
  onpointermove={drag}
  onkeydown={nudge}
  ondblclick={() => set(0.5)}
></div>

<style>
  div {
    position: relative;
    z-index: 5;
    flex: none;
    width: 1px;
    outline: 0;
    background: var(--line);
    cursor: col-resize;
    touch-action: none;
    user-select: none;
  }
  div::after {
    content: "";
    position: absolute;
    inset: 0 -7px 0 -2px;
  }
  div:is(:hover, :focus-visible) {
    background: var(--dim);
    box-shadow: 0 0 0 1px var(--dim);
  }
</style>
