<!-- @component The machines of the fleet, and the way to add one. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import Server from "@lucide/svelte/icons/server";
  import WifiOff from "@lucide/svelte/icons/wifi-off";
  import { type ComponentProps, onMount } from "svelte";
  import { routes } from "../../../shared/api/routes.ts";
  import type { NodeInfo } from "../../../shared/model/node.ts";
  import { fleet, inOrder } from "../../app/fleet.svelte.ts";
  import { invitation } from "../../app/invitation.svelte.ts";
  import { Socket } from "../../app/socket.ts";
  import Blank from "../../ui/Blank.svelte";
  import { counted } from "../../ui/figures.ts";
  import Loading from "../../ui/Loading.svelte";
  import PageHeader from "../../ui/PageHeader.svelte";
  import Meet from "./Meet.svelte";
  import Node from "./Node.svelte";
  import Peers from "./Peers.svelte";
  import Tabs from "./Tabs.svelte";

  let measured = $state.raw<NodeInfo[]>();
  let adding = $state.raw<ComponentProps<typeof Meet>["given"]>();
  const nodes = $derived(measured ?? fleet.nodes);
  const down = $derived(nodes.filter(({ state }) => state === "disconnected").map(({ name }) => name));
  const offline = $derived("problem" in fleet.link);
  const homes = $derived([...(fleet.sessions?.values() ?? [])].map(({ node }) => node));

  onMount(() => {
    const socket = new Socket({
      path: () => routes.hubSockets.nodes.path,
      message: (data) => (measured = inOrder((JSON.parse(data as string) as { nodes: NodeInfo[] }).nodes)),
      link: ({ state }) => state !== "open" && (measured = undefined),
    });
    return () => socket.close();
  });
</script>

{#snippet add(primary: boolean)}
  <button class={["button", { primary }]} onclick={() => (adding = {})}><Plus />Add a node</button>
{/snippet}

<PageHeader title="Nodes"><Tabs /></PageHeader>
{#if nodes.length}
  <div class="page">
    {#if nodes.length > 1}
      <div class="summary">
        {#if down.length && !offline}
          <p class="problem">Disconnected: {down.join(", ")}</p>
        {:else}
          <p>{counted(nodes.length, "machine")}{offline ? ", as last heard" : ""}</p>
        {/if}
        {@render add(false)}
      </div>
    {/if}
    {#each nodes as node (node.name)}
      <Node {node} sessions={homes.filter((home) => home === node.name).length} />
    {/each}
    {#if nodes.length === 1}
      <Blank
        icon={Server}
        title="Bring in your other machines"
        text="One command there and one paste here, and their sessions join your list."
      >
        {@render add(true)}
      </Blank>
    {/if}
    <Peers
      fleet={nodes.map(({ url }) => url).join()}
      onadd={({ name, address }) => (adding = { name, url: address })}
    />
  </div>
{:else if offline}
  <Blank icon={WifiOff} title="No connection" text="Your machines will appear as soon as the hub is back." />
{:else}
  <Loading label="Loading the nodes" />
{/if}

{#if invitation.code}
  {#key invitation.code}<Meet given={{ code: invitation.code }} onclose={() => invitation.drop()} />{/key}
{:else if adding}
  <Meet given={adding} onclose={() => (adding = undefined)} />
{/if}

<style>
  .page {
    position: relative;
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, var(--column));
    grid-auto-rows: max-content;
    justify-content: center;
    gap: 12px;
    padding: 24px;
    overflow-y: auto;
  }
  .summary {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
    padding-left: 4px;
    color: var(--dim);
  }
  @media (max-width: 719px) {
    .page {
      gap: 10px;
      padding: 10px;
    }
  }
</style>
