<!-- @component The pane's scrollback as tmux holds it: read-only, searchable, and laid over the live view. -->
<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronUp from "@lucide/svelte/icons/chevron-up";
  import { SearchAddon } from "@xterm/addon-search";
  import type { Terminal } from "@xterm/xterm";
  import { onMount } from "svelte";
  import { MAX_OUTPUT_LINES } from "../../../shared/model/limits.ts";
  import { nodeApi } from "../../app/api.svelte.ts";
  import { composing } from "../../ui/keyboard.ts";
  import { touch } from "../../ui/screen.ts";
  import { Task } from "../../ui/task.svelte.ts";
  import Bar from "./Bar.svelte";
  import { dragging } from "./gesture.ts";
  import { cellOf, isSearchKey, openXterm } from "./xterm.ts";

  const FIRST_STEP_LINES = 3;
  const MARKED_MATCHES = 1000;
  const MARKS = {
    matchBackground: "#54431c",
    activeMatchBackground: "#8a5a00",
    activeMatchBorder: "#f2b354",
    matchOverviewRuler: "#54431c",
    activeMatchColorOverviewRuler: "#f2b354",
  };

  interface Props {
    node: string;
    id: string;
    /** Gets what is typed here. */
    live: Terminal;
    cols: number;
    searching: boolean;
    onclose: () => void;
  }
  const { node, id, live, cols, searching, onclose }: Props = $props();
  const task = new Task();
  const search = new SearchAddon({ highlightLimit: MARKED_MATCHES });
  let term: Terminal;
  let host: HTMLElement;
  let field: HTMLInputElement;
  let query = $state("");
  let found = $state({ resultIndex: -1, resultCount: 0 });
  let ready = $state(false);
  let dragged = 0;

  const tally = $derived.by(() => {
    const { resultIndex, resultCount } = found;
    if (!ready) return task.problem ? "" : "Loading…";
    if (!query) return "";
    if (resultCount >= MARKED_MATCHES) return `${MARKED_MATCHES}+`;
    return resultCount ? `${resultIndex + 1} of ${resultCount}` : "No match";
  });

  const atEnd = (): boolean => term.buffer.active.viewportY >= term.buffer.active.baseY;

  function find(direction: "findPrevious" | "findNext", incremental = false): void {
    if (ready) search[direction](query, { incremental, decorations: MARKS });
  }

  function scroll(lines: number): void {
    term.scrollLines(lines);
    if (lines > 0 && atEnd()) onclose();
  }

  function ownKey(event: KeyboardEvent): boolean {
    const lines = { ArrowUp: -1, ArrowDown: 1, PageUp: 1 - term.rows, PageDown: term.rows - 1 }[event.key];
    if (lines) scroll(lines);
    else if (event.key === "Home") term.scrollToTop();
    // Enter would answer a dialog that this view hides.
    else if (["Escape", "End", "Enter"].includes(event.key)) onclose();
    else if (isSearchKey(event)) field.select();
    else return false;
    return true;
  }

  function fit(): void {
    term.resize(cols, Math.max(2, Math.floor(host.clientHeight / cellOf(term).height)));
  }

  async function load(): Promise<void> {
    const { output } = await nodeApi(node).output({ s: id, lines: MAX_OUTPUT_LINES, colour: true });
    if (!host) return;
    await new Promise<void>((parsed) => term.write(`\x1b[?25l${output.trimEnd()}`, parsed));
    if (!searching) term.scrollLines(-FIRST_STEP_LINES);
    ready = true;
    find("findPrevious");
  }

  onMount(() => {
    const { fontSize } = live.options;
    // Twice the lines, as those that tmux has joined wrap again.
    term = openXterm(host, { cols, fontSize, scrollback: MAX_OUTPUT_LINES * 2, convertEol: true }, ownKey);
    term.loadAddon(search);
    search.onDidChangeResults((results) => (found = results));
    term.onData((text) => {
      live.input(text);
      onclose();
    });
    fit();
    const sizes = new ResizeObserver(fit);
    sizes.observe(host);
    if (searching) field.focus();
    else if (!touch.current) term.focus();
    void task.run(load);
    return () => {
      sizes.disconnect();
      term.dispose();
    };
  });

  function onkeydown(event: KeyboardEvent): void {
    if (composing(event)) return;
    if (event.key === "Enter") find(event.shiftKey ? "findNext" : "findPrevious");
    else if (event.key === "Escape") onclose();
    else return;
    event.preventDefault();
  }

  function onwheelcapture(event: WheelEvent): void {
    // With nothing to scroll, xterm turns the wheel into arrow keys, and those would be passed on as typed.
    if (term.buffer.active.baseY === 0) event.stopPropagation();
    if (event.deltaY > 0) requestAnimationFrame(() => host && ready && atEnd() && onclose());
  }

  /** Only the live terminal knows whether its program wants a paste marked as one. */
  function onpastecapture(event: ClipboardEvent): void {
    event.preventDefault();
    event.stopPropagation();
    live.paste(event.clipboardData?.getData("text/plain") ?? "");
    onclose();
  }

  function ondrag(pixels: number): boolean {
    const { height } = cellOf(term);
    const lines = Math.trunc((dragged += pixels) / height);
    dragged -= lines * height;
    if (lines) scroll(lines);
    return true;
  }
</script>

<div class="history" role="region" aria-label="Terminal history">
  <Bar>
    <b>History</b>
    <label>
      <input
        bind:this={field}
        bind:value={query}
        oninput={() => find("findPrevious", true)}
        {onkeydown}
        placeholder="Search"
        aria-label="Search the history"
        autocapitalize="off"
        spellcheck="false"
      />
      <span role="status">{tally}</span>
    </label>
    <button class="button icon" aria-label="Earlier match" onclick={() => find("findPrevious")}><ChevronUp /></button>
    <button class="button icon" aria-label="Later match" onclick={() => find("findNext")}><ChevronDown /></button>
    <button class="button quiet" aria-label="Back to live" title="Back to live (Esc)" onclick={onclose}>Live</button>
  </Bar>
  {#if task.problem}<p class="problem" role="alert">{task.problem}</p>{/if}
  <div class={["sheet", { ready }]}>
    <div bind:this={host} class="lines" {onwheelcapture} {onpastecapture} {@attach dragging(ondrag)}></div>
  </div>
</div>

<style>
  .history {
    position: absolute;
    inset: 0;
    display: flex;
    flex-direction: column;
  }
  .history > :global(:first-child),
  .ready,
  p {
    background: var(--page);
  }
  label {
    display: flex;
    flex: 1;
    align-items: center;
    min-width: 0;
    height: min(var(--target), 36px);
    margin-right: 4px;
    padding: 0 8px;
    border-radius: 6px;
    background: var(--hover);
    white-space: nowrap;
  }
  label:focus-within {
    outline: 1.5px solid var(--dim);
  }
  input {
    flex: 1;
    width: 0;
    padding: 0;
    border: 0;
    outline: 0;
    background: none;
    color: var(--ink);
    font-size: var(--field);
  }
  p {
    padding: 12px;
  }
  /* The live picture shows through until the history is there. */
  .sheet {
    flex: 1;
    min-height: 0;
    padding: 8px 0 4px 12px;
    opacity: 0;
  }
  .ready {
    opacity: 1;
  }
  .lines {
    height: 100%;
    overflow: auto hidden;
  }
  @media (max-width: 719px) {
    .sheet {
      padding: 6px 0 2px 6px;
    }
  }
</style>
