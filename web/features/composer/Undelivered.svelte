<!-- @component The messages that have not arrived: those that the node holds, and those that never reached it. -->
<script lang="ts">
  import Clock from "@lucide/svelte/icons/clock";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import X from "@lucide/svelte/icons/x";
  import type { Session } from "../../../shared/model/session.ts";
  import { nodeApi } from "../../app/api.svelte.ts";
  import { RECEIPT_WORDS } from "../../app/standing.ts";
  import { attempt } from "../../ui/toast.svelte.ts";
  import { type Message, type Outbox, sameMessage } from "./outbox.svelte.ts";
  import Reword from "./Reword.svelte";

  const { session, outbox, onedit }: { session: Session; outbox: Outbox; onedit: () => void } = $props();
  const failed = $derived(outbox.failed);
  // The node lists a message while this page still waits for its receipt. The chat shows that one.
  const held = $derived.by(() => {
    const own = outbox.messages.find(({ state }) => state === "posting" || state === "accepted");
    const twin = own && session.sends.findLast(({ preview }) => sameMessage(own.text, preview));
    return session.sends.filter((send) => send !== twin);
  });

  let rewording = $state<{ id: string; text: string }>();

  const drop = (id: string): Promise<void> => attempt(() => nodeApi(session.node).dropSend({ s: session.id, id }));

  async function editHeld(id: string): Promise<void> {
    const [api, target] = [nodeApi(session.node), { s: session.id, id }];
    const { text, state } = await api.getSend(target);
    if (text === undefined) throw new Error("That message has been delivered meanwhile.");
    if (state === "queued") return void (rewording = { id, text });
    // The text is safe in the draft before the node forgets it.
    outbox.restore(text);
    onedit();
    await api.dropSend(target);
  }

  function editFailed(message: Message): void {
    outbox.restore(message.text);
    outbox.discard(message);
    onedit();
  }
</script>

{#snippet summary(text: string, label: string, reason: string | undefined, calm: boolean)}
  <span class={["sign", { problem: !calm }]}>
    {#if calm}<Clock />{:else}<TriangleAlert />{/if}
  </span>
  <div class="what">
    <p class="line">{text.slice(0, 300)}</p>
    <p class="hint"><span class={{ problem: !calm }}>{label}.</span> {reason}</p>
  </div>
{/snippet}

{#if held.length || failed.length}
  <ul aria-label="Messages not delivered" aria-live="polite">
    {#each held as { id, state, reason, preview } (id)}
      {const leave = $derived(state === "queued" ? "Cancel" : "Dismiss")}
      <li>
        {@render summary(preview, RECEIPT_WORDS[state], reason, state === "queued")}
        <button class="button quiet" onclick={() => attempt(() => editHeld(id))}>Edit</button>
        <button class="button icon" aria-label={leave} title={leave} onclick={() => drop(id)}><X /></button>
      </li>
    {/each}
    {#each failed as message (message.key)}
      <li>
        {@render summary(message.text, "Failed", message.problem, false)}
        <button class="button quiet" onclick={() => outbox.retry(message)}>Retry</button>
        <button class="button quiet" onclick={() => editFailed(message)}>Edit</button>
        <button class="button icon" aria-label="Discard" title="Discard" onclick={() => outbox.discard(message)}>
          <X />
        </button>
      </li>
    {/each}
  </ul>
{/if}
{#if rewording}
  {const { id, text } = $derived(rewording)}
  <Reword
    {id}
    original={text}
    waiting={session.sends.some((send) => send.id === id && send.state === "queued")}
    onsave={(changed) => nodeApi(session.node).editSend({ s: session.id, id, text: changed })}
    ondraft={(changed) => outbox.restore(changed)}
    onclose={() => (rewording = undefined)}
  />
{/if}

<style>
  ul {
    max-height: 26vh;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: 12px;
  }
  li {
    display: flex;
    align-items: center;
    padding: 7px 6px 7px 13px;
  }
  li + li {
    border-top: 1px solid var(--line);
  }
  .sign {
    display: flex;
    margin-right: 10px;
  }
  .sign:not(.problem) {
    color: var(--dim);
  }
  .what {
    flex: 1;
    min-width: 0;
  }
</style>
