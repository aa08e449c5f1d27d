<!-- @component Chooses a folder on the node: typed, recent, browsed to or newly made. -->
<script lang="ts">
  import CornerLeftUp from "@lucide/svelte/icons/corner-left-up";
  import Folder from "@lucide/svelte/icons/folder";
  import FolderPlus from "@lucide/svelte/icons/folder-plus";
  import { onMount } from "svelte";
  import { messageOf } from "../../../shared/api/error.ts";
  import type { Folders } from "../../../shared/model/launch.ts";
  import type { nodeApi } from "../../app/api.svelte.ts";
  import { composing } from "../../ui/keyboard.ts";
  import { touch } from "../../ui/screen.ts";

  const RECENT_SHOWN = 6;

  let { api, path = $bindable() }: { api: ReturnType<typeof nodeApi>; path: string } = $props();
  let listing = $state.raw<Folders>();
  let browsing = $state(false);
  let naming = $state(false);
  let name = $state("");
  let problem = $state("");
  let newest = 0;
  let list = $state<HTMLElement>();

  function short(full: string): string {
    const home = listing?.home;
    return home && `${full}/`.startsWith(`${home}/`) ? `~${full.slice(home.length)}` : full;
  }

  const inside = (folder: string): string => `${listing?.path.replace(/\/$/, "")}/${folder}`;

  /** Lists a folder and makes it the chosen one. */
  async function enter(request: Promise<Folders>): Promise<void> {
    const turn = ++newest;
    try {
      const reply = await request;
      if (turn !== newest) return;
      [listing, problem, naming, name] = [reply, "", false, ""];
      path = short(reply.path);
      list?.focus();
      list?.scrollTo(0, 0);
    } catch (error) {
      if (turn === newest) problem = messageOf(error);
    }
  }

  const open = (folder: string): Promise<void> => enter(api.folders({ path: folder.trim() || "~" }));
  const make = (): Promise<void> => enter(api.makeFolder({ path: inside(name.trim()) }));

  onMount(() => {
    // Only for the recent folders. Browsing reports its own errors.
    api.folders().then(
      (reply) => (listing ??= reply),
      () => {},
    );
    // A late listing must not choose the folder for another machine.
    return () => newest++;
  });

  function browse(): void {
    browsing = !browsing;
    problem = "";
    if (browsing) void open(path);
  }

  function nameKey(event: KeyboardEvent): void {
    if (composing(event) || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") naming = false;
    else if (name.trim()) void make();
  }
</script>

<div class="labelled">
  <label for="folder">Folder</label>
  <div class="row">
    <input
      id="folder"
      class="field mono"
      bind:value={path}
      oninput={() => (newest++, (browsing = false), (problem = ""))}
      required
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
      data-first={touch.current ? undefined : ""}
    />
    <button type="button" class="button" aria-expanded={browsing} onclick={browse}>
      {browsing ? "Done" : "Browse"}
    </button>
  </div>
  {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
  {#if browsing && listing}
    {const { parent } = $derived(listing)}
    <div class="browser">
      <div bind:this={list} class="folders" role="group" aria-label="Folders in {short(listing.path)}" tabindex="-1">
        {#if parent !== null}
          <button type="button" aria-label="Up to {short(parent)}" onclick={() => open(parent)}>
            <CornerLeftUp /><span class="line">{short(parent)}</span>
          </button>
        {/if}
        {#each listing.folders as folder (folder)}
          <button type="button" onclick={() => open(inside(folder))}>
            <Folder /><span class="line">{folder}</span>
          </button>
        {:else}
          <p class="hint">No folders in here.</p>
        {/each}
        {#if listing.cut}<p class="hint">There are more. Type the path to reach them.</p>{/if}
      </div>
      <div class="row make">
        {#if naming}
          <input
            class="field"
            aria-label="Name of the new folder"
            placeholder="Name"
            autocapitalize="off"
            bind:value={name}
            onkeydown={nameKey}
            {@attach (field) => field.focus()}
          />
          <button type="button" class="button" disabled={!name.trim()} onclick={make}>Create folder</button>
        {:else}
          <button type="button" class="button quiet" onclick={() => (naming = true)}><FolderPlus />New folder</button>
        {/if}
      </div>
    </div>
  {:else if listing?.recent.length}
    <div class="recent" role="group" aria-label="Recent folders">
      {#each listing.recent.slice(0, RECENT_SHOWN).map(short) as folder (folder)}
        <button
          type="button"
          class="button quiet"
          aria-pressed={folder === path}
          title={folder}
          onclick={() => (path = folder)}
        >
          <Folder /><span class="line">{folder.split("/").at(-1) || folder}</span>
        </button>
      {/each}
    </div>
  {/if}
</div>

<style>
  .row {
    display: flex;
    gap: 6px;
  }
  .problem {
    font-weight: 400;
  }
  .recent {
    display: flex;
    gap: 2px;
    overflow-x: auto;
    font-size: var(--small);
  }
  @media (pointer: fine) {
    .recent {
      --target: 26px;
      flex-wrap: wrap;
    }
  }
  .recent button {
    max-width: 180px;
    font-weight: 400;
  }
  .browser {
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    font-weight: 400;
  }
  .folders {
    height: calc(var(--target) * 5.5);
    padding: 4px;
    overflow-y: auto;
    outline: 0;
  }
  .folders > * {
    display: flex;
    align-items: center;
    gap: 8px;
    width: 100%;
    height: var(--target);
    padding: 0 9px;
    border-radius: 5px;
  }
  .folders button:hover {
    background: var(--hover);
  }
  .folders :global(svg) {
    color: var(--dim);
  }
  .make {
    padding: 4px;
    border-top: 1px solid var(--line);
  }
</style>
