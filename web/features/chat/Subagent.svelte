<!-- @component A subagent's own conversation, inside the tool call that started it. -->
<script lang="ts">
  import { Conversation } from "./conversation.svelte.ts";
  import Entries from "./Entries.svelte";
  import type { Thread } from "./thread.ts";

  const { thread, running }: { thread: Thread; running: boolean } = $props();
  let conversation = $state.raw<Conversation>();

  function load(): void {
    conversation = new Conversation(thread);
    void conversation.loadOlder();
  }
</script>

{#if conversation}
  {const { page, problem } = $derived(conversation)}
  <section aria-label="Subagent">
    <h3 class="hint">Subagent</h3>
    {#if page?.before}<button class="button" onclick={() => conversation?.loadOlder()}>Show older entries</button>{/if}
    {#if page?.entries.length}
      <Entries entries={page.entries} thread={conversation.thread} working={running} />
    {:else if !problem}
      <p class="hint">{page ? (page.notice ?? "Nothing said yet.") : "Loading…"}</p>
    {/if}
    {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
    {#if running || problem}<button class="button" onclick={load}>Refresh</button>{/if}
  </section>
{:else}
  <button class="button" onclick={load}>Show the subagent's conversation</button>
{/if}

<style>
  section {
    --prose: var(--body);
    display: flex;
    flex-direction: column;
    gap: 10px;
    padding: 10px 16px 14px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  button {
    width: fit-content;
    font-size: var(--small);
  }
</style>
