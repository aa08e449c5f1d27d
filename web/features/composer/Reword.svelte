<!-- @component Changes a queued message, which keeps its place. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Dialog from "../../ui/Dialog.svelte";
  import { recall, remember } from "../../ui/storage.ts";
  import { Task } from "../../ui/task.svelte.ts";

  interface Props {
    id: string;
    original: string;
    /** False once the message has gone out or been refused. */
    waiting: boolean;
    onsave: (text: string) => Promise<unknown>;
    ondraft: (text: string) => void;
    onclose: () => void;
  }
  const { id, original, waiting, onsave, ondraft, onclose }: Props = $props();
  const task = new Task();
  let text = $state(untrack(() => recall(`edit:${id}`, original)));

  // A reload keeps the edit, and closing the dialog does not.
  $effect(() => {
    const name = `edit:${id}`;
    remember(name, text);
    return () => remember(name, undefined);
  });

  async function save(): Promise<void> {
    if (waiting) await onsave(text);
    else ondraft(text);
    onclose();
  }
</script>

<Dialog title="Edit the queued message" {onclose} onsubmit={() => task.run(save)}>
  <textarea class="field" rows="6" aria-label="Queued message" required data-first bind:value={text}></textarea>
  {#if !waiting && !task.busy}
    <p class="problem" role="alert">The message left the queue unchanged while you were editing it.</p>
  {:else if task.problem}
    <p class="problem" role="alert">{task.problem}</p>
  {/if}
  {#snippet actions()}
    <button type="button" class="button" onclick={onclose}>Cancel</button>
    <button class="button primary" disabled={task.busy}>{waiting ? "Save" : "Keep as a draft"}</button>
  {/snippet}
</Dialog>
