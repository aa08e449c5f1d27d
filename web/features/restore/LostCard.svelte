<!-- @component One node's lost sessions: restores them all, or one by one. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { messageOf } from "../../../shared/api/error.ts";
  import { OWN_NODE } from "../../../shared/model/limits.ts";
  import type { Lost } from "../../../shared/model/restore.ts";
  import { nodeApi } from "../../app/api.svelte.ts";
  import { Task } from "../../ui/task.svelte.ts";

  const { node, count }: { node: string; count: number } = $props();
  const task = new Task();
  const reasons = $state<Record<string, string | undefined>>({});
  let sessions = $state.raw<Lost[]>([]);
  const plain = $derived(sessions.filter(({ command }) => !command));
  const title = $derived(
    `${count} ${count === 1 ? "session was" : "sessions were"} lost${node === OWN_NODE ? "" : ` on ${node}`}`,
  );

  // The hub pushes the count, and each new one fetches the list.
  const version = $derived(`${node} ${count}`);
  $effect(() => {
    const asked = version;
    nodeApi(node)
      .listLost()
      .then(
        (reply) => asked === version && (sessions = reply.sessions),
        (error: unknown) => (task.problem = messageOf(error)),
      );
  });

  /** A command's own button, which stands beside it, is the confirmation. */
  const restore = (those: Lost[]): Promise<void> =>
    task.run(async () => {
      const api = nodeApi(node);
      for (const { id, command } of those) {
        const { outcomes } = await api.restore({ ids: [id], confirmed: command ? [id] : [] });
        reasons[id] = outcomes[0]?.reason;
      }
    });
</script>

<section aria-label={title}>
  <header>
    <div>
      <h2>{title}</h2>
      <p class="hint">
        tmux ended, or the machine restarted. Agents come back on their conversations; no prompt is sent again.
      </p>
    </div>
    {#if plain.length}
      <button class="button primary" disabled={task.busy} onclick={() => restore(plain)}>
        Restore {plain.length === sessions.length ? "all" : plain.length}
      </button>
    {/if}
  </header>
  {#if task.problem}<p class="problem" role="alert">{task.problem}</p>{/if}
  <ul>
    {#each sessions as lost (lost.id)}
      <li aria-label={lost.name}>
        <div>
          <p class="line"><b>{lost.name}</b> <span class="hint">{lost.agent} · {lost.folder}</span></p>
          {#if lost.command}
            <code>{lost.command}</code>
            {#if lost.agent !== "shell"}<p class="hint">
                Only the agent is started, without the rest of this line.
              </p>{/if}
          {/if}
          {#if reasons[lost.id]}<p class="problem" role="alert">{reasons[lost.id]}</p>{/if}
        </div>
        <button class="button" disabled={task.busy} onclick={() => restore([lost])}>
          {lost.command && lost.agent === "shell" ? "Run again" : "Restore"}
        </button>
        <button
          class="button icon"
          aria-label="Dismiss {lost.name}"
          title="Dismiss"
          disabled={task.busy}
          onclick={() => task.run(() => nodeApi(node).dismissLost({ id: lost.id }))}
        >
          <X />
        </button>
      </li>
    {/each}
  </ul>
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    padding: 14px 16px 6px;
    border: 1px solid var(--line);
    border-radius: 12px;
  }
  header,
  li {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  div {
    flex: 1;
    min-width: 0;
  }
  ul {
    margin: 0;
    padding: 0;
  }
  li {
    padding: 8px 0;
    border-top: 1px solid var(--line);
  }
  .button {
    flex: none;
  }
  code {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
