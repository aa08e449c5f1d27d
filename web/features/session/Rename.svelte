<!-- @component Asks for a session's new name. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { Session } from "../../../shared/model/session.ts";
  import { nodeApi } from "../../app/api.svelte.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import { Task } from "../../ui/task.svelte.ts";

  const { session, onclose }: { session: Session; onclose: () => void } = $props();
  const task = new Task();
  let name = $state(untrack(() => session.name));

  async function rename(): Promise<void> {
    if (name !== session.name) await nodeApi(session.node).rename({ s: session.id, name });
    onclose();
  }
</script>

<Dialog title="Rename session" {onclose} onsubmit={() => task.run(rename)}>
  <input
    class="field"
    aria-label="Name"
    autocapitalize="off"
    spellcheck="false"
    required
    data-first
    bind:value={name}
    onfocus={(event) => event.currentTarget.select()}
  />
  {#if task.problem}<p class="problem" role="alert">{task.problem}</p>{/if}
  {#snippet actions()}
    <button type="button" class="button" onclick={onclose}>Cancel</button>
    <button class="button primary" disabled={task.busy}>Rename</button>
  {/snippet}
</Dialog>
