<!-- @component Sends one message to several chosen agents, and shows each receipt. -->
<script lang="ts">
  import { SvelteMap, SvelteSet } from "svelte/reactivity";
  import type { Receipt } from "../../../shared/model/session.ts";
  import { hub } from "../../app/api.svelte.ts";
  import { fleet } from "../../app/fleet.svelte.ts";
  import { router } from "../../app/route.svelte.ts";
  import { AGENT_NAMES, RECEIPT_WORDS, standingOf } from "../../app/standing.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import Mark from "../../ui/Mark.svelte";
  import { recall, remember } from "../../ui/storage.ts";
  import { Task } from "../../ui/task.svelte.ts";
  import { newKey } from "../composer/outbox.svelte.ts";
  import { matching } from "../list/arrange.ts";

  const task = new Task();
  const chosen = new SvelteSet<string>();
  const receipts = new SvelteMap<string, Omit<Receipt, "id">>();
  let filter = $state("");
  /** The key lasts as long as the words, so that sending them again after a lost reply sends nothing twice. */
  let { text, key } = $state(recall("draft:several", { text: "", key: newKey() }));

  const agents = $derived(
    [...(fleet.sessions ?? [])].filter(([, one]) => !one.stale && one.agent !== "shell" && one.reason !== "exited"),
  );
  const shown = $derived(matching(agents, filter));
  const targets = $derived(agents.filter(([name]) => chosen.has(name)));
  const allShown = $derived(shown.length > 0 && shown.every(([name]) => chosen.has(name)));

  $effect(() => void remember("draft:several", text ? { text, key } : undefined));

  const close = (): void => router.replace(router.pageHash);
  const choose = (name: string, on: boolean): unknown => (on ? chosen.add(name) : chosen.delete(name));

  async function send(): Promise<void> {
    const sent = targets;
    receipts.clear();
    const { results } = await hub.broadcast({ text, key, targets: sent.map(([, { node, id }]) => ({ node, s: id })) });
    results.forEach((receipt, index) => {
      const name = sent[index]?.[0] ?? "";
      receipts.set(name, receipt);
      choose(name, receipt.state === "refused");
    });
    if (chosen.size === 0) text = "";
    key = newKey();
  }
</script>

<Dialog title="Message several agents" large onclose={close} onsubmit={() => task.run(send)}>
  <textarea
    class="field"
    rows="3"
    aria-label="Message"
    placeholder="Message…"
    required
    data-first
    bind:value={text}
    oninput={() => (key = newKey())}></textarea>
  <div class="choose">
    <input
      class="field"
      type="search"
      aria-label="Filter agents"
      placeholder="Filter"
      bind:value={filter}
      onkeydown={(event) => event.key === "Enter" && event.preventDefault()}
    />
    <button
      type="button"
      class="button"
      disabled={shown.length === 0}
      onclick={() => {
        const on = !allShown;
        for (const [name] of shown) choose(name, on);
      }}
    >
      {allShown ? "Choose none" : "Choose all"}
    </button>
  </div>
  <fieldset aria-label="Agents">
    {#each shown as [name, session] (name)}
      {const receipt = $derived(receipts.get(name))}
      <label>
        <input type="checkbox" bind:checked={() => chosen.has(name), (on) => choose(name, on)} />
        <span class="line name">{session.name}</span>
        <Mark tone={standingOf(session).tone} />
        <span class="hint line where">
          {AGENT_NAMES[session.agent]} · {session.node} · {session.branch ?? session.folder}
        </span>
        {#if receipt}
          <span class={["hint receipt", { problem: /refused|unconfirmed/.test(receipt.state) }]} role="status">
            {RECEIPT_WORDS[receipt.state]}. {receipt.reason}
          </span>
        {/if}
      </label>
    {:else}
      <p class="hint">{agents.length ? "No agent matches." : "No agent is running."}</p>
    {/each}
  </fieldset>
  {#if task.problem}<p class="problem" role="alert">{task.problem}</p>{/if}
  {#snippet actions()}
    <button type="button" class="button" onclick={close}>{receipts.size ? "Done" : "Cancel"}</button>
    <button class="button primary" disabled={task.busy || targets.length === 0}>
      {task.busy ? "Sending…" : targets.length ? `Send to ${targets.length}` : "Send"}
    </button>
  {/snippet}
</Dialog>

<style>
  .choose {
    display: flex;
    gap: 8px;
  }
  fieldset {
    margin: -8px -8px 0;
  }
  label {
    display: grid;
    grid-template-columns: auto minmax(0, auto) auto minmax(30%, 1fr);
    align-content: center;
    align-items: center;
    gap: 0 9px;
    min-height: var(--target);
    padding: 4px 8px;
    border-radius: 7px;
  }
  label:hover {
    background: var(--hover);
  }
  input {
    margin: 0;
    accent-color: var(--ink);
  }
  .name {
    font-weight: 520;
  }
  .where {
    text-align: right;
  }
  .receipt {
    grid-column: 2 / -1;
  }
  fieldset p {
    padding: 8px;
  }
</style>
