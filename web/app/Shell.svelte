<!-- @component The signed-in frame: the list beside the view that the address names. -->
<script lang="ts">
  import { onMount } from "svelte";
  import { resumeAll } from "../features/composer/outbox.svelte.ts";
  import Sidebar from "../features/list/Sidebar.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import { phone } from "../ui/screen.ts";
  import Toast from "../ui/Toast.svelte";
  import { badge } from "./badge.ts";
  import { fleet } from "./fleet.svelte.ts";
  import { shortcuts } from "./keys.ts";
  import Offline from "./Offline.svelte";
  import { keyOf, router } from "./route.svelte.ts";
  import { needsUser } from "./standing.ts";

  const page = $derived(router.page);
  const key = $derived(page.view === "session" ? keyOf(page) : undefined);
  const waiting = $derived([...(fleet.sessions?.values() ?? [])].filter(needsUser).length);
  const loaded = $derived(fleet.sessions !== null);
  let helping = $state(false);

  const loadSession = (): Promise<typeof import("../features/session/SessionPage.svelte")> =>
    import("../features/session/SessionPage.svelte");

  onMount(() => fleet.follow());
  onMount(resumeAll);
  $effect(() => {
    // Fetched ahead once the list is usable. A failure shows when the page is needed.
    if (loaded) loadSession().catch(() => {});
  });
  $effect(() => {
    const name = key && fleet.sessions?.get(key)?.name;
    document.title = `${waiting ? `(${waiting}) ` : ""}${name ? `${name} · ` : ""}tmuster`;
    return () => (document.title = "tmuster");
  });
  $effect(() => badge(waiting));
</script>

<svelte:window
  onkeydown={shortcuts({
    create: () => router.go("#/new"),
    several: () => router.go("#/several"),
    inbox: () => router.go(phone.current ? "#/inbox" : "#/"),
    settings: () => router.go("#/settings"),
    help: () => (helping = true),
  })}
/>

<div class="shell">
  <Offline />
  <div class="columns">
    <aside class={{ away: phone.current && page.view !== "home" }}>
      <Sidebar selected={key} {waiting} onhelp={() => (helping = true)} />
    </aside>
    {#if !phone.current || page.view !== "home"}
      <main>
        {#if key}
          <Lazy load={loadSession}>
            {#snippet children(SessionPage)}<SessionPage {key} />{/snippet}
          </Lazy>
        {:else if page.view === "settings"}
          <Lazy load={() => import("../features/settings/Settings.svelte")}>
            {#snippet children(Settings)}<Settings />{/snippet}
          </Lazy>
        {:else if page.view === "nodes"}
          <Lazy load={() => import("../features/nodes/NodesPage.svelte")}>
            {#snippet children(NodesPage)}<NodesPage />{/snippet}
          </Lazy>
        {:else if page.view === "logs"}
          <Lazy load={() => import("../features/logs/LogsPage.svelte")}>
            {#snippet children(LogsPage)}<LogsPage />{/snippet}
          </Lazy>
        {:else}
          <Lazy load={() => import("../features/inbox/InboxPage.svelte")}>
            {#snippet children(InboxPage)}<InboxPage />{/snippet}
          </Lazy>
        {/if}
      </main>
    {/if}
  </div>
  {#if router.route.view === "new"}
    <Lazy load={() => import("../features/create/Create.svelte")}>
      {#snippet children(Create)}<Create />{/snippet}
    </Lazy>
  {:else if router.route.view === "several"}
    <Lazy load={() => import("../features/broadcast/Broadcast.svelte")}>
      {#snippet children(Broadcast)}<Broadcast />{/snippet}
    </Lazy>
  {/if}
  {#if helping}
    <Lazy load={() => import("./Shortcuts.svelte")}>
      {#snippet children(Shortcuts)}<Shortcuts onclose={() => (helping = false)} />{/snippet}
    </Lazy>
  {/if}
</div>
<Toast />

<style>
  .shell,
  aside,
  main {
    display: flex;
    flex-direction: column;
    min-width: 0;
  }
  .shell {
    height: 100%;
  }
  .columns {
    position: relative;
    display: flex;
    flex: 1;
    min-height: 0;
  }
  aside {
    flex: none;
    width: clamp(260px, 21vw, 340px);
    border-right: 1px solid var(--line);
    background: var(--side);
  }
  main {
    flex: 1;
  }
  @media (max-width: 719px) {
    aside {
      position: absolute;
      inset: 0;
      width: auto;
      border: 0;
      background: var(--page);
    }
    /* Unlike display: none, this keeps the list's scroll position. */
    .away {
      visibility: hidden;
      opacity: 0;
      z-index: -1;
    }
  }
</style>
