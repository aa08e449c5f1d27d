<!-- @component An entry that stands in the open: a message, an answer, a proposed plan or a notice. -->
<script lang="ts">
  import Braces from "@lucide/svelte/icons/braces";
  import type { Entry } from "../../../shared/model/entry.ts";
  import Copy from "../../ui/Copy.svelte";
  import { moment } from "../../ui/figures.ts";
  import Bubble from "./Bubble.svelte";
  import { Detail } from "./detail.svelte.ts";
  import Extras from "./Extras.svelte";
  import Markdown from "./Markdown.svelte";
  import Notice from "./Notice.svelte";
  import type { Thread } from "./thread.ts";

  interface Props {
    entry: Entry;
    thread: Thread;
    /** The last of its turn, so some space follows. */
    closing: boolean;
  }
  const props: Props = $props();
  const detail = new Detail(() => props);
  const entry = $derived(detail.entry);
  // Thousands of entries would otherwise each carry a toolbar that nobody has seen.
  let approached = $state(false);
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<article
  class={[entry.kind, { closing: props.closing }]}
  tabindex="0"
  onpointerenter={() => (approached = true)}
  onfocusin={() => (approached = true)}
>
  {#if entry.kind === "user"}
    <Bubble text={entry.text} command={entry.command} note={entry.queued ? "Queued in the agent" : undefined} />
  {:else if entry.kind === "notice"}
    <Notice {entry} />
  {:else}
    {#if entry.kind === "plan"}<h3 class="hint">Proposed plan</h3>{/if}
    <Markdown text={entry.text} />
  {/if}
  <Extras {detail} thread={props.thread} />
  {#if approached}
    <div class="tools">
      {#if entry.at}<time class="hint">{moment(entry.at)}</time>{/if}
      {#if !entry.cut}<Copy text={entry.text} />{/if}
      <button class="button icon" aria-label="Raw record" title="Raw record" onclick={() => detail.showRaw()}>
        <Braces />
      </button>
    </div>
  {/if}
</article>

<style>
  article {
    position: relative;
    border-radius: 10px;
    outline-offset: 3px;
  }
  .closing:not(.user, :last-child) {
    margin-bottom: 16px;
  }
  .plan {
    padding: 12px 16px 14px;
    border: 1px solid var(--line);
  }
  h3 {
    margin-bottom: 6px;
    font-weight: 600;
  }
  .tools {
    position: absolute;
    z-index: 1;
    right: 0;
    bottom: calc(100% - 8px);
    display: none;
    align-items: center;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
    box-shadow: 0 1px 4px #00000012;
    font-size: var(--small);
  }
  article:is(:hover, :focus-visible, :has(:focus-visible)) > .tools {
    display: flex;
  }
  @media (hover: none) {
    article:focus-within > .tools {
      display: flex;
    }
  }
  @media (pointer: fine) {
    .tools {
      --target: 24px;
    }
  }
  time {
    padding: 0 4px 0 8px;
  }
</style>
