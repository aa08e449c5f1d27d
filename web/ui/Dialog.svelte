<!-- @component A modal dialog that is open for as long as it is mounted. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    /** Takes more width, and a phone's whole screen. */
    large?: boolean;
    onclose: () => void;
    /** With this, the dialog is a form. */
    onsubmit?: () => void;
    children: Snippet;
    actions?: Snippet;
  }
  const { title, large = false, onclose, onsubmit, children, actions }: Props = $props();
  const id = $props.id();
  let dialog: HTMLDialogElement;

  $effect(() => {
    const opener = document.activeElement;
    dialog.showModal();
    (dialog.querySelector<HTMLElement>("[data-first]") ?? dialog).focus();
    return () => queueMicrotask(() => document.activeElement === document.body && (opener as HTMLElement).focus());
  });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    onsubmit?.();
  }
</script>

<dialog bind:this={dialog} class={{ large }} aria-labelledby={id} tabindex="-1" {onclose}>
  <form onsubmit={submit}>
    <header>
      <h2 {id} class="line">{title}</h2>
      <button type="button" class="button icon" aria-label="Close" onclick={onclose}><X /></button>
    </header>
    <div class="body">{@render children()}</div>
    {#if actions}<footer>{@render actions()}</footer>{/if}
  </form>
</dialog>

<style>
  dialog {
    width: 440px;
    max-width: calc(100vw - 24px);
    max-height: calc(var(--view-height, 100dvh) - 14vh);
    margin: calc(var(--view-top, 0px) + 9vh) auto auto;
    padding: 0;
    border: 1px solid var(--line);
    border-radius: 14px;
    outline: 0;
    background: var(--page);
    box-shadow: var(--shadow);
    color: var(--ink);
    font: var(--body) / 1.45 var(--sans);
  }
  dialog[open] {
    display: flex;
  }
  dialog::backdrop {
    background: #0006;
  }
  .large {
    width: 620px;
  }
  form {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 12px 12px 4px 20px;
    font-size: var(--prose);
  }
  h2 {
    font-size: 1.08em;
  }
  .body {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr);
    grid-auto-rows: max-content;
    gap: 16px;
    padding: 8px 20px 20px;
    overflow-y: auto;
    overflow-wrap: anywhere;
  }
  footer {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: flex-end;
    gap: 8px;
    padding: 12px 20px;
    border-top: 1px solid var(--line);
  }
  @media (max-width: 719px) {
    .large {
      width: 100vw;
      max-width: none;
      height: var(--view-height, 100dvh);
      max-height: none;
      margin: var(--view-top, 0) 0 0;
      padding: env(safe-area-inset-top) 0 env(safe-area-inset-bottom);
      border: 0;
      border-radius: 0;
    }
    header {
      padding: 6px 6px 0 20px;
    }
  }
</style>
