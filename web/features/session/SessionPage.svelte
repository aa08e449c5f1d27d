<!-- @component The session that the address names, or why it is not there. -->
<script lang="ts">
  import CircleOff from "@lucide/svelte/icons/circle-off";
  import { nodeApi } from "../../app/api.svelte.ts";
  import { fleet } from "../../app/fleet.svelte.ts";
  import { keyOf } from "../../app/route.svelte.ts";
  import Blank from "../../ui/Blank.svelte";
  import Copy from "../../ui/Copy.svelte";
  import Loading from "../../ui/Loading.svelte";
  import { outboxOf } from "../composer/outbox.svelte.ts";
  import SessionView from "./SessionView.svelte";

  const { key }: { key: string } = $props();
  const session = $derived(fleet.sessions?.get(key));
  const outbox = $derived(outboxOf(key));
  const ended = $derived(fleet.sessions !== null && !session);

  /** What the node still held for it when it ended. */
  let stranded = $state<string[]>([]);
  $effect(() => {
    if (!ended) return;
    const [node = "", s = ""] = key.split("/").map(decodeURIComponent);
    let current = true;
    // With nothing left behind, the node no longer knows the session.
    nodeApi(node)
      .listSends({ s })
      .then(({ sends }) => current && (stranded = sends.flatMap(({ text }) => text ?? [])))
      .catch(() => undefined);
    return () => {
      current = false;
      stranded = [];
    };
  });
</script>

<!-- A list of one: a view that is on its way out still sees its own session, never the next one or none. -->
{#each session ? [session] : [] as shown (keyOf(shown))}
  <SessionView session={shown} />
{:else}
  {#if fleet.sessions}
    {const texts = $derived([...stranded, ...outbox.messages.map(({ text }) => text), outbox.draft])}
    {const unsent = $derived(texts.join("\n\n").trim())}
    <Blank
      icon={CircleOff}
      title="This session has ended"
      text="Its pane is no longer in tmux, or its node has left the fleet."
    >
      {#if unsent}
        <div class="unsent"><span class="line">Not sent: {unsent}</span><Copy text={unsent} /></div>
      {/if}
      <a class="button" href="#/">All sessions</a>
    </Blank>
  {:else}
    <Loading label="Loading the session" />
  {/if}
{/each}

<style>
  .unsent {
    display: flex;
    align-items: center;
    gap: 8px;
    max-width: min(420px, 85vw);
    padding: 4px 4px 4px 12px;
    border-radius: var(--radius);
    background: var(--inset);
  }
</style>
