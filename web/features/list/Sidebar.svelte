<!-- @component The fleet's sessions, with the filter above and the navigation below. -->
<script lang="ts">
  import Inbox from "@lucide/svelte/icons/inbox";
  import Keyboard from "@lucide/svelte/icons/keyboard";
  import Layers from "@lucide/svelte/icons/layers";
  import MessagesSquare from "@lucide/svelte/icons/messages-square";
  import Plus from "@lucide/svelte/icons/plus";
  import Search from "@lucide/svelte/icons/search";
  import Server from "@lucide/svelte/icons/server";
  import Settings from "@lucide/svelte/icons/settings";
  import WifiOff from "@lucide/svelte/icons/wifi-off";
  import { fleet } from "../../app/fleet.svelte.ts";
  import { shortcuts } from "../../app/keys.ts";
  import { router } from "../../app/route.svelte.ts";
  import Blank from "../../ui/Blank.svelte";
  import { composing } from "../../ui/keyboard.ts";
  import Loading from "../../ui/Loading.svelte";
  import Logo from "../../ui/Logo.svelte";
  import { phone, touch } from "../../ui/screen.ts";
  import Restore from "../restore/Restore.svelte";
  import List from "./List.svelte";
  import NoSessions from "./NoSessions.svelte";

  const { selected, waiting, onhelp }: { selected?: string; waiting: number; onhelp: () => void } = $props();
  const inSettings = $derived(router.page.view === "settings");
  const inNodes = $derived(router.page.view === "nodes" || router.page.view === "logs");
  const inInbox = $derived(!phone.current && !inSettings && !inNodes && !selected);
  const down = $derived(fleet.nodes.filter(({ state }) => state === "disconnected").length);
  let filter = $state("");
  let field: HTMLInputElement;
  let list = $state<ReturnType<typeof List>>();

  function onkeydown(event: KeyboardEvent): void {
    if (composing(event) || event.altKey) return;
    if (event.key === "ArrowDown") list?.step(1);
    else if (event.key === "ArrowUp") list?.step(-1);
    else if (event.key === "Enter") list?.step(0);
    else if (event.key === "Escape") filter = "";
    else return;
    event.preventDefault();
    if (!event.key.startsWith("Arrow")) field.blur();
  }
</script>

<svelte:window
  onkeydown={shortcuts({ next: () => list?.step(1), previous: () => list?.step(-1), filter: () => field.select() })}
/>

<header>
  <Logo />
  <a class="button icon" href="#/several" aria-label="Message several agents" title="Message several agents (m)">
    <MessagesSquare />
  </a>
  <a class="button new" href="#/new" aria-label="New session" title="New session (n)"><Plus />New</a>
</header>
<label class="filter">
  <Search />
  <input
    bind:this={field}
    bind:value={filter}
    {onkeydown}
    type="search"
    placeholder="Filter"
    aria-label="Filter sessions"
    autocapitalize="off"
    spellcheck="false"
  />
  {#if !touch.current && !filter}<kbd aria-hidden="true">/</kbd>{/if}
</label>

<!-- A phone opens on the list, which would only say that there are no sessions. -->
{#if phone.current && router.page.view === "home"}<Restore />{/if}
{#if fleet.sessions?.size}
  <List bind:this={list} sessions={fleet.sessions} {filter} {selected} />
{:else if fleet.sessions}
  <!-- Beside the list, the inbox says it. -->
  {#if phone.current}<NoSessions />{/if}
{:else if "problem" in fleet.link}
  <Blank icon={WifiOff} title="No connection" text="Your sessions will appear as soon as the hub is back." />
{:else}
  <Loading label="Loading sessions" />
{/if}

<nav aria-label="Pages">
  {#if phone.current}<a class="button quiet" href="#/" aria-current="page"><Layers />Sessions</a>{/if}
  <a class="button quiet" href={phone.current ? "#/inbox" : "#/"} aria-current={inInbox ? "page" : undefined}>
    <Inbox />Inbox{#if waiting}<span class="count">{waiting}</span>{/if}
  </a>
  <a
    class="button quiet"
    href="#/nodes"
    aria-current={inNodes ? "page" : undefined}
    title={down ? `${down} disconnected` : undefined}
  >
    <Server />Nodes{#if down}<span class="count down">{down}<span class="unseen">&nbsp;disconnected</span></span>{/if}
  </a>
  <a
    class={["button", phone.current ? "quiet" : "icon settings"]}
    href="#/settings"
    aria-label="Settings"
    title="Settings (,)"
    aria-current={inSettings ? "page" : undefined}
  >
    <Settings />{phone.current ? "Settings" : ""}
  </a>
  {#if !touch.current && !phone.current}
    <button class="button icon" aria-label="Keyboard shortcuts" title="Keyboard shortcuts (?)" onclick={onhelp}>
      <Keyboard />
    </button>
  {/if}
</nav>

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    gap: 4px;
    height: var(--bar);
    padding: 0 12px 0 14px;
  }
  header .icon {
    margin-left: auto;
  }
  .new {
    gap: 4px;
    padding-left: 8px;
  }
  .filter {
    display: flex;
    flex: none;
    align-items: center;
    gap: 7px;
    height: var(--target);
    margin: 0 12px 2px;
    padding: 0 5px 0 8px;
    border-radius: var(--radius);
    background: var(--hover);
    color: var(--dim);
  }
  .filter:focus-within {
    outline: 1.5px solid var(--ink);
    background: var(--raised);
  }
  input {
    flex: 1;
    min-width: 0;
    height: 100%;
    padding: 0;
    border: 0;
    outline: 0;
    background: none;
    color: var(--ink);
    font-size: var(--field);
  }
  nav {
    display: flex;
    gap: 2px;
    margin-top: auto;
    padding: 8px;
    border-top: 1px solid var(--line);
  }
  .count {
    min-width: 18px;
    padding: 0 5px;
    border-radius: 9px;
    background: var(--ask-mark);
    color: #1c1c1e;
    font: 600 11px / 18px var(--sans);
    text-align: center;
  }
  .down {
    border-radius: 5px;
    background: var(--bad);
    color: var(--page);
  }
  .settings {
    margin-left: auto;
  }
  /* The narrowest list has room for both counts only without the icons. */
  @media (min-width: 720px) and (max-width: 1399px) {
    nav .quiet :global(svg) {
      display: none;
    }
  }
  @media (max-width: 719px) {
    header {
      margin: 4px 0;
    }
    nav a {
      position: relative;
      flex: 1;
      flex-direction: column;
      gap: 2px;
      height: 50px;
      font-size: 12px;
    }
    nav :global(svg) {
      font-size: 16px;
    }
    .count {
      position: absolute;
      inset: 2px auto auto calc(50% + 7px);
    }
  }
</style>
