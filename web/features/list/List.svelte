<!-- @component The grouped rows, which hold still while the user is aiming at them. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import { tick, untrack } from "svelte";
  import { Virtualizer, type VirtualizerHandle } from "virtua/svelte";
  import type { Session } from "../../../shared/model/session.ts";
  import { router } from "../../app/route.svelte.ts";
  import Blank from "../../ui/Blank.svelte";
  import { phone } from "../../ui/screen.ts";
  import { arrange, type Item } from "./arrange.ts";
  import Row from "./Row.svelte";

  /** Long enough to finish a click that has been aimed. */
  const AIM_MS = 1200;

  interface Props {
    sessions: ReadonlyMap<string, Session>;
    filter: string;
    selected?: string;
  }
  const { sessions, filter, selected }: Props = $props();
  let rows = $state<VirtualizerHandle>();
  let frame: HTMLElement;

  // Opening a session marks it as seen. Like read mail, it keeps its place until the user moves on or replies.
  const present = $derived(selected !== undefined && sessions.has(selected));
  const working = $derived(sessions.get(selected ?? "")?.status === "working");
  let kept = $state<string>();
  $effect.pre(() => {
    const key = present ? selected : undefined;
    kept = untrack(() => (key && sessions.get(key)?.status === "review" ? key : undefined));
  });
  $effect.pre(() => {
    if (working) kept = undefined;
  });

  let frozen = $state.raw<{ filter: string; items: Item[] }>();
  let thaw: ReturnType<typeof setTimeout>;
  const items = $derived(
    frozen?.filter === filter
      ? frozen.items.filter((item) => item.heading || sessions.has(item.key))
      : arrange(sessions, filter, kept),
  );

  function aim(): void {
    frozen ??= { filter, items };
    clearTimeout(thaw);
    thaw = setTimeout(() => (frozen = undefined), AIM_MS);
  }

  /** Opens the session that many rows from the open one, or else the first. */
  export function step(by: number): void {
    const keys = items.filter((item) => !item.heading).map((item) => item.key);
    const at = keys.indexOf(selected ?? "");
    const key = keys[at < 0 ? 0 : at + by];
    if (!key) return;
    // Otherwise each row that is read would leave its group, and the way back would differ from the way here.
    aim();
    router.go(`#/s/${key}`);
  }

  async function reveal(key?: string): Promise<void> {
    await tick();
    const index = items.findIndex((item) => item.key === key);
    if (index >= 0) rows?.scrollToIndex(index === 1 ? 0 : index, { align: "nearest" });
    if (frame?.contains(document.activeElement)) frame.querySelector<HTMLElement>("[aria-current]")?.focus();
  }

  $effect(() => {
    if (present) void reveal(selected);
  });

  function onkeydown(event: KeyboardEvent): void {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by || event.altKey) return;
    event.preventDefault();
    step(by);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<nav
  bind:this={frame}
  aria-label="Sessions"
  onpointermove={aim}
  onpointerdown={aim}
  onpointerleave={(event) => event.pointerType === "mouse" && (frozen = undefined)}
  {onkeydown}
>
  {#if items.length}
    <Virtualizer bind:this={rows} data={items} getKey={(item) => item.key} bufferSize={400}>
      {#snippet children(item)}
        {const session = $derived(sessions.get(item.key))}
        {#if item.heading !== undefined}
          <h2 class={item.status}>
            {item.heading} <span>{item.count || ""}</span>
            {#if item.status === "review" && phone.current}<a href="#/inbox">
                Answer in the inbox<ChevronRight />
              </a>{/if}
          </h2>
        {:else if session}
          <Row {session} selected={item.key === selected} />
        {/if}
      {/snippet}
    </Virtualizer>
  {:else}
    <Blank title="No match" text="The filter looks at names, nodes, agents, folders, branches and last lines." />
  {/if}
</nav>

<style>
  nav {
    flex: 1;
    min-height: 0;
    padding-bottom: 8px;
    overflow-y: auto;
    overflow-anchor: none;
  }
  h2 {
    padding: 14px 18px 4px;
    color: var(--dim);
    font-size: var(--small);
  }
  a {
    display: flex;
    float: right;
    align-items: center;
    gap: 2px;
    height: var(--target);
    margin: -13px -4px -13px 0;
    font-weight: 500;
    text-decoration: none;
  }
  .review {
    color: var(--ink);
  }
  span {
    margin-left: 3px;
    color: var(--dim);
    font-weight: 450;
  }
</style>
