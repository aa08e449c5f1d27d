<!-- @component The form that adds a node, or pairs a known one again: by a code, or by an address and a token. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { NodeInfo } from "../../../shared/model/node.ts";
  import { hub } from "../../app/api.svelte.ts";
  import { fleet } from "../../app/fleet.svelte.ts";
  import Copy from "../../ui/Copy.svelte";
  import Dialog from "../../ui/Dialog.svelte";
  import { Task } from "../../ui/task.svelte.ts";
  import Words from "../../ui/Words.svelte";
  import Field from "./Field.svelte";
  import { addressIn, isUnpaired } from "./pairing.ts";

  interface Props {
    /** The node to pair again. */
    node?: NodeInfo;
    /** What a link or a tailnet's peer fills in. */
    given?: { code?: string; name?: string; url?: string };
    onclose: () => void;
  }
  const { node: named, given, onclose }: Props = $props();
  const task = new Task();
  const form = $state({ code: "", name: "", url: "", token: "", proxy: "", ...untrack(() => given) });
  const linked = untrack(() => Boolean(given?.code));
  let byToken = $state(false);
  let detailed = $state(false);
  /** Only what the form shows is sent. A peer's address lacks the port, which a code has. */
  const routed = $derived(detailed || byToken);
  const inCode = $derived(addressIn(form.code));
  // The remedy for a lost pairing prints a link, which cannot name the node that it is for.
  const node = $derived(named ?? fleet.nodes.find((each) => !byToken && each.url === inCode && isUnpaired(each)));

  const command = $derived(node ? "npx tmuster node --pair" : "npm run node -- --host 0.0.0.0 --pair --detach");

  async function meet(): Promise<void> {
    const [name, url, proxy] = [form.name, form.url, form.proxy].map((text) => text.trim() || undefined);
    const meeting = { ...(routed ? { url, proxy } : {}), ...(byToken ? { token: form.token } : { code: form.code }) };
    await (node ? hub.editNode({ ...meeting, name: node.name }) : hub.addNode({ ...meeting, name }));
    onclose();
  }

  function otherWay(): void {
    byToken = !byToken;
    task.problem = "";
  }
</script>

<Dialog title={node ? `Pair ${node.name} again` : "Add a node"} large {onclose} onsubmit={() => task.run(meet)}>
  {#if byToken}
    <Field label="Address" bind:value={form.url} required={!node} placeholder={node?.url ?? "devbox:8081"} />
    <Field label="Token" type="password" bind:value={form.token} required hint="The node's TMUSTER_NODE_TOKEN." />
  {:else}
    {#if linked}
      <p>You opened a pairing link. Go on only if you made it yourself, on a machine of your own.</p>
    {:else}
      <div class="labelled">
        Run this in tmuster's folder on {node?.name ?? given?.name ?? "the other machine"}
        <div class="command"><code>{command}</code><Copy text={command} label="Copy the command" /></div>
        {#if !node}<p class="hint">A node belongs on a LAN or a tailnet, never on the public internet.</p>{/if}
      </div>
    {/if}
    <Field
      label="Pairing code or link"
      class="field mono"
      bind:value={form.code}
      required
      placeholder="tmuster1:…"
      data-first={linked ? undefined : ""}
      hint={inCode ? undefined : "Paste what it prints. A code works once, for 10 minutes."}
    />
    {#if inCode}<p class="reach" role="status">
        The hub will connect to <b>{(routed && form.url.trim()) || inCode}</b>
      </p>{/if}
  {/if}
  {#if !node}<Field label="Name" bind:value={form.name} placeholder="Optional: its host name" />{/if}
  {#if detailed && !byToken}
    <Field label="Address" bind:value={form.url} placeholder="Optional: in place of the one in the code" />
  {/if}
  {#if routed}
    <Field
      label="Proxy"
      bind:value={form.proxy}
      placeholder={node?.proxy ?? "Optional: socks5://HOST:PORT or http://HOST:PORT"}
    />
  {/if}
  <div class="ways">
    {#if !routed}
      <button type="button" class="button quiet" onclick={() => (detailed = true)}>Set an address or proxy</button>
    {/if}
    <button type="button" class="button quiet" onclick={otherWay}>
      {byToken ? "Use a pairing code instead" : "Use a token instead"}
    </button>
  </div>
  {#snippet actions()}
    {#if task.problem}<p class="problem refusal" role="alert"><Words text={task.problem} /></p>{/if}
    <button type="button" class="button" onclick={onclose}>Cancel</button>
    <button class="button primary" disabled={task.busy}>
      {task.busy ? "Connecting…" : node ? "Pair" : "Add node"}
    </button>
  {/snippet}
</Dialog>

<style>
  .command {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 2px 2px 2px 10px;
    border-radius: var(--radius);
    background: var(--inset);
    font-weight: 400;
  }
  .reach {
    margin-top: -10px;
    color: var(--soft);
  }
  b {
    color: var(--ink);
    font-weight: 600;
  }
  .ways {
    display: flex;
    flex-wrap: wrap;
    margin: -6px -9px -10px;
  }
  .ways button {
    font-weight: 400;
    text-decoration: underline var(--edge);
    text-underline-offset: 3px;
  }
  .refusal {
    flex: 1 1 280px;
  }
</style>
