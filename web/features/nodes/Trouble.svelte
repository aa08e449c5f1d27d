<!-- @component Why a node is not connected, what to do about it, and a way to try now. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { NodeInfo } from "../../../shared/model/node.ts";
  import { hub } from "../../app/api.svelte.ts";
  import { Task } from "../../ui/task.svelte.ts";
  import Words from "../../ui/Words.svelte";

  const { node, children }: { node: NodeInfo; children?: Snippet } = $props();
  const task = new Task();
  const trying = $derived(task.busy || node.state === "connecting");
  /** A try that fails at once would otherwise leave no trace. */
  let failedAt = $state("");

  async function retry(): Promise<void> {
    const { state } = await hub.retryNode({ name: node.name });
    failedAt = state === "disconnected" ? new Date().toLocaleTimeString() : "";
  }
</script>

<div class="trouble">
  <p>
    {#if node.problem}
      <Words text={node.problem.cause} />
      <span><Words text={node.problem.remedy} /></span>
    {:else}
      <span>The hub is trying to reach it.</span>
    {/if}
  </p>
  {#if task.problem}<p class="problem" role="alert">{task.problem}</p>{/if}
  <div class="actions">
    <button class="button" disabled={trying} onclick={() => task.run(retry)}>{trying ? "Trying…" : "Retry now"}</button>
    {@render children?.()}
    {#if failedAt && !trying}<span class="hint" role="status">Still down at {failedAt}</span>{/if}
  </div>
</div>

<style>
  .trouble {
    display: grid;
    gap: 10px;
    overflow-wrap: anywhere;
  }
  p span {
    color: var(--soft);
  }
  .actions {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px;
  }
</style>
