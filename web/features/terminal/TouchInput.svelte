<!-- @component A touch screen's way into the pane. Its keyboard rewrites words as it goes, so text is sent only when done. -->
<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import ArrowRight from "@lucide/svelte/icons/arrow-right";
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import CornerDownLeft from "@lucide/svelte/icons/corner-down-left";
  import Delete from "@lucide/svelte/icons/delete";
  import type { Terminal } from "@xterm/xterm";
  import { untrack } from "svelte";
  import type { Link } from "../../app/socket.ts";
  import { recall, remember } from "../../ui/storage.ts";
  import { controlOf, type KeyName, sequenceOf } from "./sequences.ts";

  /** Agents take a key that comes hard on the heels of text for part of a paste. */
  const AFTER_TEXT_MS = 250;
  const ICONS = { Left: ArrowLeft, Down: ArrowDown, Up: ArrowUp, Right: ArrowRight, Backspace: Delete };

  interface Props {
    /** The session's key. */
    session: string;
    /** Absent while the pane cannot be typed into. */
    term?: Terminal;
    link: Link;
    inert: boolean;
  }
  const { session, term, link, inert }: Props = $props();
  const stored = `typed:${untrack(() => session)}`;
  const live = $derived(link.state === "open" ? term : undefined);
  let draft = $state(recall(stored, ""));
  /** Sent, with no output since. A dead socket looks open and swallows it, so it comes back if the link changes. */
  let unechoed = $state("");
  let ctrl = $state(false);
  let field: HTMLTextAreaElement;
  let turn: Promise<unknown> = Promise.resolve();

  $effect(() => void remember(stored, unechoed + draft || undefined));
  $effect(() => {
    const echo = term?.onWriteParsed(() => (unechoed = ""));
    return () => echo?.dispose();
  });
  $effect(() => {
    if (link) untrack(() => ([draft, unechoed] = [unechoed + draft, ""]));
  });

  /** In the order of the taps, and never over a later connection than theirs. */
  function send(data: string, how: "input" | "paste" = "input", pause = 0): void {
    const tappedOn = link;
    turn = turn.then(() => {
      if (link === tappedOn) live?.[how](data);
      return pause && new Promise((waited) => setTimeout(waited, pause));
    });
  }

  function type(): void {
    if (!live || !draft) return;
    send(draft, draft.includes("\n") ? "paste" : "input", AFTER_TEXT_MS);
    [unechoed, draft] = [unechoed + draft, ""];
  }

  function press(key: KeyName): void {
    if (!live) return;
    if (key === "Enter" || key === "Tab") type();
    send(sequenceOf(key, ctrl, live.modes.applicationCursorKeysMode));
    ctrl = false;
  }

  function edit(text: string): void {
    const added = ctrl && text.length === draft.length + 1 ? text[field.selectionStart - 1] : undefined;
    const code = added && controlOf(added);
    ctrl = false;
    if (!code) return void (draft = text);
    send(code);
    field.value = draft;
  }

  /** Android names no key in `keydown`, and the Enter that confirms a candidate breaks no line. */
  function onbeforeinput(event: InputEvent): void {
    if (event.inputType !== "insertLineBreak") return;
    event.preventDefault();
    press("Enter");
  }

  function toggleCtrl(): void {
    ctrl = !ctrl;
    if (ctrl) field.focus();
  }

  /** The field keeps the focus, so that the keyboard stays as it is. */
  const onmousedown = (event: MouseEvent): void => event.preventDefault();
</script>

<div class="touch" role="group" aria-label="Terminal keys" {inert}>
  <div class="keys">
    {#each ["Esc", "Tab"] as const as key (key)}
      <button class="button quiet" disabled={!live} {onmousedown} onclick={() => press(key)}>{key}</button>
    {/each}
    <button class="button quiet" disabled={!live} aria-pressed={ctrl} {onmousedown} onclick={toggleCtrl}>Ctrl</button>
    {#each Object.entries(ICONS) as [key, Icon] (key)}
      <button
        class="button quiet"
        aria-label={key}
        disabled={!live}
        {onmousedown}
        onclick={() => press(key as KeyName)}
      >
        <Icon />
      </button>
    {/each}
  </div>
  <div class="text">
    <textarea
      bind:this={field}
      bind:value={() => draft, edit}
      {onbeforeinput}
      class="field mono"
      rows="1"
      aria-label="Text for the terminal"
      placeholder={ctrl ? "Ctrl and a letter…" : "Type here…"}
      enterkeyhint="send"
      autocapitalize="off"
      autocomplete="off"
      spellcheck="false"
      {...{ autocorrect: "off" }}></textarea>
    <button class="button" title="Type it without Enter" disabled={!live || !draft} {onmousedown} onclick={type}>
      Type
    </button>
    <button
      class="button icon primary"
      aria-label="Enter"
      disabled={!live}
      {onmousedown}
      onclick={() => press("Enter")}
    >
      <CornerDownLeft />
    </button>
  </div>
</div>

<style>
  .touch {
    flex: none;
    padding: 0 6px 8px;
    border-top: 1px solid var(--line);
  }
  .keys,
  .text {
    display: flex;
  }
  .keys {
    margin: 2px 0;
  }
  .keys .button {
    flex: 1;
    padding: 0;
  }
  .keys [aria-pressed="true"] {
    background: var(--ink);
    color: var(--page);
  }
  .text {
    gap: 6px;
  }
  textarea {
    height: var(--target);
    padding-block: 10px;
    line-height: 22px;
    resize: none;
  }
</style>
