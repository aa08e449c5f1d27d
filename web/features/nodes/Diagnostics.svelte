<!-- @component A report on a node, to be copied. -->
<script lang="ts">
  import { messageOf } from "../../../shared/api/error.ts";
  import { hub } from "../../app/api.svelte.ts";
  import Copy from "../../ui/Copy.svelte";
  import Dialog from "../../ui/Dialog.svelte";
  import Loading from "../../ui/Loading.svelte";

  const props: { name: string; onclose: () => void } = $props();
  // Each measure brings a new record of the node, and must not ask again.
  const name = $derived(props.name);
</script>

<Dialog title="Diagnostics of {name}" large onclose={props.onclose}>
  {#await hub.diagnoseNode({ name })}
    <Loading label="Loading the diagnostics" />
  {:then { report }}
    <div>
      <p class="hint">For a report of a fault. Credentials, addresses and home folders are left out.</p>
      <Copy text={report} label="Copy the diagnostics" />
    </div>
    <pre>{report}</pre>
  {:catch error}
    <p class="problem" role="alert">{messageOf(error)}</p>
  {/await}
</Dialog>

<style>
  div {
    display: flex;
    align-items: center;
    justify-content: space-between;
    margin: -8px -8px -10px 0;
  }
  pre {
    padding: 10px 12px;
    border-radius: var(--radius);
    background: var(--inset);
    white-space: pre-wrap;
  }
</style>
