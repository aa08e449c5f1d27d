<!-- @component The scrolling conversation, which follows the newest entry unless the user has scrolled up. -->
<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import Unplug from "@lucide/svelte/icons/unplug";
  import { flushSync, untrack } from "svelte";
  import type { Session } from "../../../shared/model/session.ts";
  import { AGENT_NAMES } from "../../app/standing.ts";
  import Blank from "../../ui/Blank.svelte";
  import Loading from "../../ui/Loading.svelte";
  import Mark from "../../ui/Mark.svelte";
  import type { Message } from "../composer/outbox.svelte.ts";
  import Bubble from "./Bubble.svelte";
  import type { Conversation } from "./conversation.svelte.ts";
  import Entries from "./Entries.svelte";
  import PaneText from "./PaneText.svelte";
  import Subagent from "./Subagent.svelte";
  import { provideSubagentView } from "./nesting.ts";

  /** Older entries are fetched this far ahead of the reader. */
  const AHEAD_PX = 800;
  const END_PX = 24;

  interface Props {
    session: Session;
    conversation: Conversation;
    pending: Message[];
    onpick: () => void;
  }
  const { session, conversation, pending, onpick }: Props = $props();
  const { page, link, problem } = $derived(conversation);
  const working = $derived(session.status === "working");
  const choosable = $derived(Boolean(session.candidates?.length));
  let scroller: HTMLElement;
  let content: HTMLElement;
  let following = $state(true);
  let lastTop = 0;

  provideSubagentView(Subagent);

  const atEnd = (): boolean => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < END_PX;

  function toEnd(): void {
    following = true;
    scroller.scrollTop = scroller.scrollHeight;
    lastTop = scroller.scrollTop;
  }

  async function loadOlder(): Promise<void> {
    const had = conversation.page;
    await conversation.loadOlder((change) => {
      const fromEnd = scroller.scrollHeight - scroller.scrollTop;
      flushSync(change);
      scroller.scrollTop = scroller.scrollHeight - fromEnd;
      lastTop = scroller.scrollTop;
    });
    // A page of tool calls may fold into a single line.
    if (conversation.page?.before !== had?.before) fill();
  }

  function fill(): void {
    if (scroller && page?.before && !problem && scroller.scrollTop < AHEAD_PX) void loadOlder();
  }

  function onscroll(): void {
    const { scrollTop } = scroller;
    if (scrollTop === lastTop) return;
    if (atEnd()) following = true;
    else if (scrollTop < lastTop) following = false;
    lastTop = scrollTop;
    fill();
  }

  /** What the user opens stays where they clicked it, instead of being pushed up by its own content. */
  function onclickcapture(event: MouseEvent): void {
    if (!(event.target as Element).closest("[aria-expanded=false]")) return;
    following = false;
    requestAnimationFrame(() => scroller && (following = atEnd()));
  }

  $effect(() => {
    const sizes = new ResizeObserver(() => {
      if (following || atEnd()) toEnd();
      if (following && scroller.scrollTop > AHEAD_PX) conversation.trim();
      fill();
    });
    sizes.observe(scroller);
    sizes.observe(content);
    return () => sizes.disconnect();
  });

  const newest = $derived(pending.at(-1)?.key);
  $effect(() => {
    if (newest) untrack(toEnd);
  });
  $effect(() => {
    if (conversation.epoch) untrack(toEnd);
  });
</script>

<div class="chat">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_click_events_have_key_events, a11y_no_noninteractive_element_interactions -->
  <div
    bind:this={scroller}
    class="scroller"
    role="log"
    aria-live="off"
    aria-label="Conversation"
    tabindex="0"
    {onscroll}
    {onclickcapture}
  >
    <div bind:this={content} class="content">
      {#if !page}
        {#if link.state === "away"}
          <Blank
            icon={Unplug}
            title="The conversation is on {session.node}"
            text="It appears here when the node is back."
          />
        {:else if "problem" in link}
          <Blank title="The conversation did not load" text={link.problem} />
        {:else}
          <Loading label="Loading the conversation" />
        {/if}
      {:else if page.source === "pane" || page.source === "unreadable"}
        <PaneText {page} onpick={choosable && !session.conversation ? onpick : undefined} />
      {:else if page.entries.length || page.before}
        {#if page.before}
          <p class="older hint">
            {#if problem}
              <span class="problem">{problem}</span>
              <button class="button quiet" onclick={loadOlder}>Try again</button>
            {:else}
              Loading older entries…
            {/if}
          </p>
        {/if}
        {#key conversation.epoch}
          <Entries
            entries={page.entries}
            thread={conversation.thread}
            working={working || session.reason === "prompt"}
          />
        {/key}
      {:else if !pending.length && !working}
        <Blank
          icon={MessageSquare}
          title="Nothing said yet"
          text={page.notice ??
            `Your conversation with ${AGENT_NAMES[session.agent]} in ${session.folder} will appear here.`}
        />
      {/if}
      {#each pending as message (message.key)}
        <Bubble
          text={message.text}
          note={message.state === "accepted"
            ? "Delivered"
            : message.offline
              ? "Waiting for the connection…"
              : "Sending…"}
          pending
        />
      {/each}
      {#if working && page}<p class="working"><Mark tone="busy" />Working…</p>{/if}
      {#if choosable && session.conversation && session.conversation.link !== "exact"}
        <p class="guess hint">
          {session.conversation.link === "picked"
            ? "You picked this conversation."
            : "Matched to this pane by inference."}
          <button onclick={onpick}>Change</button>
        </p>
      {/if}
    </div>
  </div>
  {#if !following}
    <button class="button newest" aria-label="Go to the newest entry" onclick={toEnd}><ArrowDown /></button>
  {/if}
</div>

<style>
  .chat {
    position: relative;
    flex: 1;
    min-height: 0;
  }
  .scroller {
    height: 100%;
    overflow: hidden auto;
    overscroll-behavior: contain;
  }
  .content {
    position: relative;
    display: flex;
    flex-direction: column;
    gap: 10px;
    max-width: calc(var(--column) + 48px);
    min-height: 100%;
    margin: auto;
    padding: 20px 24px;
  }
  .older {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 8px;
    min-height: var(--target);
  }
  .working {
    display: flex;
    align-items: center;
    gap: 10px;
    padding-left: 3px;
    color: var(--dim);
  }
  .guess {
    margin-top: auto;
    text-align: center;
  }
  .guess button {
    min-height: var(--target);
    text-decoration: underline;
  }
  .newest {
    position: absolute;
    bottom: 12px;
    left: calc(50% - var(--target) / 2);
    width: var(--target);
    padding: 0;
    border-radius: 50%;
    box-shadow: 0 2px 8px #0002;
  }
  @media (max-width: 719px) {
    .content {
      padding: 16px;
    }
  }
</style>
