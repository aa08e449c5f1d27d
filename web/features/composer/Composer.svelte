<!-- @component The box in which a message is written. -->
<script lang="ts">
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import { MESSAGE_BYTES } from "../../../shared/model/limits.ts";
  import { composing } from "../../ui/keyboard.ts";
  import { touch } from "../../ui/screen.ts";
  import Commands from "./Commands.svelte";
  import type { Outbox } from "./outbox.svelte.ts";

  interface Props {
    outbox: Outbox;
    label: string;
    /** For a shell: the keyboard corrects nothing. */
    literal: boolean;
  }
  const { outbox, label, literal }: Props = $props();
  const bytes = $derived(new TextEncoder().encode(outbox.draft).length);
  const tooLong = $derived(bytes > MESSAGE_BYTES);
  const sendable = $derived(!tooLong && outbox.draft.trim() !== "");
  const id = $props.id();
  const typedCommand = $derived(literal ? undefined : /^\/(\S{0,100})$/.exec(outbox.draft)?.[1]);
  let field: HTMLTextAreaElement;
  let commands = $state<ReturnType<typeof Commands>>();
  let option = $state<string>();
  /** Not bound: `bind:focused` throws on the blur that Chrome sends while a focused field is removed. */
  let focused = $state(false);

  export function focus(): void {
    field.focus();
  }

  function send(): void {
    if (sendable) outbox.sendDraft();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (composing(event)) return;
    if (commands?.take(event)) return event.preventDefault();
    if (event.key === "Escape") field.blur();
    if (event.key !== "Enter" || event.shiftKey || event.altKey) return;
    if (touch.current && !event.metaKey && !event.ctrlKey) return;
    event.preventDefault();
    send();
  }
</script>

{#if focused && typedCommand !== undefined}
  <Commands bind:this={commands} bind:active={option} {id} {outbox} typed={typedCommand} />
{/if}
<div class="composer">
  <!-- An unseen copy of the text gives the box its height. A screenful is enough for that. -->
  <div class="grow" data-text="{outbox.draft.slice(0, 3000)} ">
    <textarea
      bind:this={field}
      bind:value={() => outbox.draft, (text) => (outbox.draft = text)}
      onfocus={() => (focused = true)}
      onblur={() => (focused = false)}
      {onkeydown}
      aria-controls={commands && option && id}
      aria-activedescendant={commands && option}
      rows="1"
      aria-label={label}
      aria-invalid={tooLong}
      placeholder="{label}…"
      autocapitalize={literal ? "off" : undefined}
      spellcheck={!literal}></textarea>
  </div>
  <!-- The field keeps the focus, so that a phone's keyboard stays up. -->
  <button
    class="button icon primary"
    aria-label="Send"
    disabled={!sendable}
    onmousedown={(event) => event.preventDefault()}
    onclick={send}
  >
    <ArrowUp />
  </button>
</div>
{#if tooLong}
  <p class="problem" role="alert">
    This message is {Math.ceil(bytes / 1024)} KB, and the limit is {MESSAGE_BYTES / 1024} KB. Shorten it, or put it in a file
    for the agent to read.
  </p>
{:else if !outbox.stored}
  <p class="hint">This browser's storage is full or off, so this draft will not survive a reload.</p>
{/if}

<style>
  .composer {
    display: flex;
    align-items: flex-end;
    padding-right: 7px;
    border: 1px solid var(--edge);
    border-radius: 12px;
    background: var(--raised);
    box-shadow: 0 1px 3px #0000000a;
  }
  .composer:has(textarea:focus) {
    border-color: var(--soft);
    box-shadow: 0 0 0 0.5px var(--soft) inset;
  }
  .grow {
    position: relative;
    flex: 1;
    min-width: 0;
    font-size: max(var(--prose), var(--field));
    line-height: 22px;
  }
  .grow::after,
  textarea {
    display: block;
    padding: calc((var(--target) - 22px) / 2 + var(--gap, 7px)) 8px calc((var(--target) - 22px) / 2 + var(--gap, 7px))
      14px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .grow::after {
    content: attr(data-text);
    max-height: calc(var(--view-height, 100dvh) * 0.35);
    overflow: hidden;
    visibility: hidden;
  }
  textarea {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    border: 0;
    outline: 0;
    background: none;
    resize: none;
  }
  button {
    margin-bottom: var(--gap, 7px);
  }
  .button:disabled {
    background: var(--chosen);
    color: var(--dim);
    opacity: 1;
  }
  @media (pointer: coarse), (max-width: 719px) {
    .composer {
      --gap: 3px;
      padding-right: 3px;
    }
  }
</style>
