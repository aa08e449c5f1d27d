<!-- @component The records of one filter. New ones appear at the top, unless the reader has scrolled away from it. -->
<script lang="ts">
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import ScrollText from "@lucide/svelte/icons/scroll-text";
  import WifiOff from "@lucide/svelte/icons/wifi-off";
  import { flushSync, onMount, untrack } from "svelte";
  import Blank from "../../ui/Blank.svelte";
  import Loading from "../../ui/Loading.svelte";
  import Line from "./Line.svelte";
  import { type Filter, Tail } from "./tail.svelte.ts";

  /** Older records are fetched this far ahead of the reader. */
  const AHEAD_PX = 800;

  const { filter }: { filter: Filter } = $props();
  const tail = new Tail(untrack(() => filter));
  const { shown, link, problem } = $derived(tail);
  let scroller = $state<HTMLElement>();

  onMount(() => tail.follow());

  /** Rows leave the top as others join the bottom. */
  function inPlace(change: () => void): void {
    const anchor = scroller?.querySelector("li:last-child");
    const topOf = (): number => anchor?.getBoundingClientRect().top ?? 0;
    const before = topOf();
    flushSync(change);
    scroller?.scrollBy(0, topOf() - before);
  }

  function onscroll({
    currentTarget: { scrollTop, scrollHeight, clientHeight },
  }: {
    currentTarget: HTMLElement;
  }): void {
    if (scrollTop <= 0) return tail.adrift ? undefined : tail.release();
    tail.hold();
    if (scrollHeight - scrollTop - clientHeight < AHEAD_PX && !problem) void tail.loadOlder(inPlace);
  }

  function toNewest(): void {
    tail.release();
    scroller?.scrollTo(0, 0);
  }
</script>

{#snippet clear()}<a class="button" href="#/logs">Show everything</a>{/snippet}

{#if shown?.records.length}
  <div class="frame">
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div bind:this={scroller} class="scroller" role="log" aria-live="off" aria-label="Records" tabindex="0" {onscroll}>
      <ol>
        {#each shown.records as record (record.seq)}<Line {record} />{/each}
      </ol>
      <p class="end hint">
        {#if problem}<span class="problem" role="alert">{problem}</span>{/if}
        {#if shown.more}
          <button class="button quiet" onclick={() => tail.loadOlder(inPlace)}>Show older records</button>
        {:else}
          Nothing older is kept.
        {/if}
      </p>
    </div>
    {#if tail.held}
      <button class="button newest" onclick={toNewest}>
        <ArrowUp />{tail.unseen > 99 ? "99+ new" : tail.unseen ? `${tail.unseen} new` : "Newest"}
      </button>
    {/if}
  </div>
{:else if shown}
  {const filtered = $derived(Object.values(filter).some(Boolean))}
  <Blank
    icon={ScrollText}
    title={filtered ? "No record matches" : "Nothing is logged yet"}
    text="New ones appear here as they are written."
    children={filtered ? clear : undefined}
  />
{:else if problem}
  <Blank icon={ScrollText} title="The log did not load" text={problem} children={clear} />
{:else if "problem" in link}
  <Blank icon={WifiOff} title="No connection" text="{link.problem} The log will appear by itself." />
{:else}
  <Loading label="Loading the log" />
{/if}

<style>
  .frame {
    position: relative;
    flex: 1;
    min-height: 0;
  }
  .scroller {
    height: 100%;
    overflow-y: auto;
    overflow-anchor: none;
  }
  .end {
    display: grid;
    justify-items: center;
    padding: 16px;
  }
  .newest {
    position: absolute;
    top: 10px;
    left: 50%;
    border-radius: 22px;
    box-shadow: var(--shadow);
    translate: -50%;
  }
</style>
