<!-- @component The tailnet's machines that are not nodes yet. Where there is no Tailscale, nothing. -->
<script lang="ts">
  import { messageOf } from "../../../shared/api/error.ts";
  import type { Peer, Tailnet } from "../../../shared/model/tailnet.ts";
  import { hub } from "../../app/api.svelte.ts";
  import Words from "../../ui/Words.svelte";

  const FIRST_SHOWN = 6;

  interface Props {
    /** Changes when a node is added, moved or forgotten. */
    fleet: string;
    onadd: (peer: Peer) => void;
  }
  const { fleet, onadd }: Props = $props();
  const addresses = $derived(fleet);
  let tailnet = $state.raw<Tailnet>();
  let all = $state(false);
  let newest = 0;
  const peers = $derived(tailnet?.peers.filter(({ node }) => !node) ?? []);

  async function load(): Promise<void> {
    const turn = ++newest;
    const reply = await hub.tailnet().catch((error) => tailnet && { ...tailnet, problem: messageOf(error) });
    if (turn === newest) tailnet = reply;
  }

  $effect(() => {
    void addresses;
    void load();
  });
</script>

<!-- Coming back to this window is when a machine may just have joined. -->
<svelte:window onfocus={load} />

{#if tailnet && tailnet.state !== "absent" && (peers.length || tailnet.problem)}
  <section>
    <h2>On your tailnet</h2>
    {#if tailnet.problem}<p class="hint"><Words text={tailnet.problem} /></p>{/if}
    <ul aria-label="Tailnet machines">
      {#each all ? peers : peers.slice(0, FIRST_SHOWN) as peer (peer.id)}
        <li>
          <span class="line name">{peer.name}</span>
          <span class="line hint">{peer.os} · {peer.online ? "online" : "offline"}</span>
          <button class="button" aria-label="Add {peer.name}" onclick={() => onadd(peer)}>Add</button>
        </li>
      {/each}
    </ul>
    {#if !all && peers.length > FIRST_SHOWN}
      <button class="button quiet" onclick={() => (all = true)}>Show all {peers.length}</button>
    {/if}
  </section>
{/if}

<style>
  section {
    padding: 16px 0 0 4px;
  }
  li {
    display: flex;
    align-items: center;
    gap: 10px;
    padding: 7px 0;
  }
  li + li {
    border-top: 1px solid var(--line);
  }
  .name {
    font-weight: 500;
  }
  li .hint {
    flex: 1;
  }
</style>
