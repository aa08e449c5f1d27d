<!-- @component Lets the user say which conversation a pane holds. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import type { Session } from "../../../shared/model/session.ts";
  import { nodeApi } from "../../app/api.svelte.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import { Task } from "../../ui/task.svelte.ts";

  const { session, onclose }: { session: Session; onclose: () => void } = $props();
  const task = new Task();

  async function pick(conversation: string): Promise<void> {
    await nodeApi(session.node).pick({ s: session.id, conversation });
    onclose();
  }
</script>

<Dialog title="Which conversation is this?" {onclose}>
  <p>This pane does not say which conversation it holds. Choose the one that its terminal shows.</p>
  <div>
    {#each session.candidates ?? [] as { id, title, preview } (id)}
      {const current = $derived(id === session.conversation?.id)}
      <button type="button" aria-current={current} disabled={task.busy} onclick={() => task.run(() => pick(id))}>
        <span class="line">{title ?? preview ?? "Nothing said yet"}</span>
        {#if current}<Check />{/if}
        <span class="hint line"><code>…{id.slice(-6)}</code> {title && preview}</span>
      </button>
    {/each}
  </div>
  {#if task.problem}<p class="problem" role="alert">{task.problem}</p>{/if}
</Dialog>

<style>
  div {
    display: grid;
    gap: 6px;
  }
  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    padding: 9px 12px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    font-weight: 500;
  }
  button:hover {
    background: var(--hover);
  }
  .hint {
    grid-column: 1 / -1;
  }
</style>
