<!-- @component All that needs the user, with keys that act on the item that they chose. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import type { Session } from "../../../shared/model/session.ts";
  import { shortcuts } from "../../app/keys.ts";
  import { router } from "../../app/route.svelte.ts";
  import Blank from "../../ui/Blank.svelte";
  import { counted } from "../../ui/figures.ts";
  import { touch } from "../../ui/screen.ts";
  import { outboxOf } from "../composer/outbox.svelte.ts";
  import Item from "./Item.svelte";
  import { order } from "./order.ts";

  /** Hundreds of items would hold the page up, so they are drawn this many at a time, ahead of the reader. */
  const BATCH_ITEMS = 30;
  const AHEAD_PX = 1500;

  const { sessions }: { sessions: ReadonlyMap<string, Session> } = $props();
  const views = $state<Record<string, ReturnType<typeof Item> | null>>({});
  /** The item whose reply box is open. It stays for as long as there are words in that. */
  let replying = $state<string>();
  const stale = $derived([...sessions.values()].filter((session) => session.stale).length);
  let listed: string[] = [];
  const kept = $derived(replying && outboxOf(replying).draft ? replying : undefined);
  const keys = $derived.by(() => (listed = order(sessions, listed, kept)));

  // The choice never passes to another item or to the next prompt, so a key cannot answer what has not been looked at.
  let choice = $state.raw<{ key: string; index: number; prompt?: string }>();
  const chosen = $derived(
    choice && keys.includes(choice.key) && sessions.get(choice.key)?.prompt?.id === choice.prompt
      ? choice.key
      : undefined,
  );
  const view = $derived(chosen ? views[chosen] : undefined);

  let scrolledTo = $state(0);
  const drawn = $derived(
    keys.slice(0, Math.max(scrolledTo, choice?.index ?? 0, keys.indexOf(chosen ?? replying ?? "")) + BATCH_ITEMS),
  );

  function onscroll({ currentTarget: items }: { currentTarget: HTMLElement }): void {
    if (items.scrollHeight - items.scrollTop - items.clientHeight < AHEAD_PX) scrolledTo = drawn.length;
  }

  function choose(key: string): void {
    choice = { key, index: keys.indexOf(key), prompt: sessions.get(key)?.prompt?.id };
  }

  function step(by: number): void {
    const index = chosen ? keys.indexOf(chosen) + by : (choice?.index ?? 0) + Math.min(by, 0);
    const key = keys[Math.max(0, Math.min(keys.length - 1, index))];
    if (!key) return;
    choose(key);
    views[key]?.reveal();
  }

  const act = shortcuts({
    next: () => step(1),
    previous: () => step(-1),
    allow: () => view?.decide("allow"),
    deny: () => view?.decide("deny"),
    reply: () => view?.reply(),
    seen: () => view?.markSeen(),
    open: () => chosen && router.go(`#/s/${chosen}`),
  });
</script>

<!-- Ahead of the list, which keeps Alt with an arrow, and gets j and k back when the inbox is empty. -->
<svelte:window onkeydowncapture={(event) => keys.length && !event.altKey && act(event)} />

{#if keys.length}
  <div class="items" {onscroll}>
    {#each drawn as key (key)}
      {const session = $derived(sessions.get(key))}
      {#if session}
        <Item
          bind:this={views[key]}
          {session}
          count={keys.length}
          chosen={key === chosen}
          replying={key === replying}
          onchoose={() => choose(key)}
          onreply={() => (replying = key)}
        />
      {/if}
    {/each}
  </div>
{:else}
  <Blank
    icon={Check}
    title="Nothing needs you"
    text={stale
      ? `That leaves out ${counted(stale, "stale session")}, which the hub cannot reach.`
      : "Prompts, finished turns and errors from every session land here."}
  />
{/if}
{#if !touch.current}
  <p class="keys hint">
    {#if keys.length}
      <span><kbd>j</kbd> <kbd>k</kbd> choose</span>
      <span><kbd>a</kbd> allow</span>
      <span><kbd>d</kbd> deny</span>
      <span><kbd>r</kbd> reply</span>
      <span><kbd>e</kbd> seen</span>
      <span><kbd>o</kbd> open</span>
    {:else}
      <span><kbd>j</kbd> <kbd>k</kbd> move</span>
      <span><kbd>n</kbd> new session</span>
      <span><kbd>?</kbd> all shortcuts</span>
    {/if}
  </p>
{/if}

<style>
  .items {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, var(--column));
    grid-auto-rows: max-content;
    justify-content: center;
    gap: 12px;
    padding: 24px;
    overflow-y: auto;
    overscroll-behavior: contain;
    scroll-padding: 24px;
  }
  .keys {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    justify-content: center;
    gap: 0 18px;
    min-height: calc(var(--target) + 17px);
    border-top: 1px solid var(--line);
  }
  @media (max-width: 719px) {
    .items {
      gap: 10px;
      padding: 10px;
    }
  }
</style>
