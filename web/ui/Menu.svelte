<!-- @component A button that opens a short list of actions. -->
<script lang="ts">
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import type { Snippet } from "svelte";

  const { label, children }: { label: string; children: Snippet } = $props();
  const id = $props.id();
  let button: HTMLElement;
  let menu: HTMLElement;

  function place(): void {
    const { bottom, right } = button.getBoundingClientRect();
    menu.style.inset = `${bottom + 4}px ${innerWidth - right}px auto auto`;
  }

  function move(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const items = [...menu.querySelectorAll("button")];
    items.at((items.indexOf(event.target as HTMLButtonElement) + step) % items.length)?.focus();
  }
</script>

<button bind:this={button} class="button icon" popovertarget={id} aria-label={label} aria-haspopup="menu" title={label}>
  <Ellipsis />
</button>
<div
  bind:this={menu}
  {id}
  popover="auto"
  role="menu"
  tabindex="-1"
  onbeforetoggle={place}
  ontoggle={(event) => event.newState === "open" && menu.querySelector("button")?.focus()}
  onclick={() => menu.hidePopover()}
  onkeydown={move}
>
  {@render children()}
</div>

<style>
  div {
    min-width: 200px;
    margin: 0;
    padding: 5px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--raised);
    box-shadow: var(--shadow);
    color: var(--ink);
  }
  div :global(button) {
    display: flex;
    align-items: center;
    gap: 9px;
    width: 100%;
    height: var(--target);
    padding: 0 10px;
    border-radius: 6px;
  }
  div :global(button:hover) {
    background: var(--hover);
  }
</style>
