<!-- @component One node: how it stands, and all that can be done with it. -->
<script lang="ts">
  import Ban from "@lucide/svelte/icons/ban";
  import KeyRound from "@lucide/svelte/icons/key-round";
  import Pencil from "@lucide/svelte/icons/pencil";
  import ScrollText from "@lucide/svelte/icons/scroll-text";
  import Stethoscope from "@lucide/svelte/icons/stethoscope";
  import Trash from "@lucide/svelte/icons/trash-2";
  import type { NodeInfo } from "../../../shared/model/node.ts";
  import { hub } from "../../app/api.svelte.ts";
  import { logsOf, router } from "../../app/route.svelte.ts";
  import { counted, moment } from "../../ui/figures.ts";
  import Mark from "../../ui/Mark.svelte";
  import Menu from "../../ui/Menu.svelte";
  import Address from "./Address.svelte";
  import Ask from "./Ask.svelte";
  import Diagnostics from "./Diagnostics.svelte";
  import Meet from "./Meet.svelte";
  import { isUnpaired } from "./pairing.ts";
  import Trouble from "./Trouble.svelte";
  import Vitals from "./Vitals.svelte";

  const STATES = {
    connected: { label: "Connected", tone: "good" },
    connecting: { label: "Connecting", tone: "busy" },
    disconnected: { label: "Disconnected", tone: "bad" },
  } as const;

  const { node, sessions }: { node: NodeInfo; sessions: number } = $props();
  const { name, state: standing, access, machine, problem, lacks } = $derived(node);
  const { label, tone } = $derived(STATES[standing]);
  const facts = $derived([
    access === "own" ? "The hub's machine" : node.url?.replace("http://", ""),
    node.proxy && `through ${node.proxy}`,
    machine && `tmuster ${machine.version}`,
    counted(sessions, standing === "connected" ? "session" : "stale session"),
  ]);
  let dialog = $state<"pair" | "address" | "diagnostics" | "revoke" | "forget">();

  const onclose = (): void => (dialog = undefined);
  const spelled = (operation: string): string => operation.replace(/[A-Z]/g, " $&").toLowerCase();
</script>

<article aria-label={name}>
  <header>
    <Mark {tone} />
    <h2 class="line" title={machine && `${machine.hostname}: ${machine.system}`}>{name}</h2>
    <span class="hint state {tone}" role="status">{label}</span>
    <span class="hint line since">{standing === "disconnected" ? `since ${moment(node.since)}` : ""}</span>
    <Menu label="Actions for {name}">
      <button role="menuitem" onclick={() => router.go(logsOf(name))}><ScrollText />Logs</button>
      <button role="menuitem" onclick={() => (dialog = "diagnostics")}><Stethoscope />Diagnostics</button>
      {#if access !== "own"}
        <button role="menuitem" onclick={() => (dialog = "address")}><Pencil />Edit address or proxy</button>
        <button role="menuitem" onclick={() => (dialog = "pair")}><KeyRound />Pair again</button>
        {#if access === "paired" && problem?.code !== "node_refused"}
          <button role="menuitem" class="problem" onclick={() => (dialog = "revoke")}><Ban />Revoke</button>
        {/if}
        <button role="menuitem" class="problem" onclick={() => (dialog = "forget")}><Trash />Forget</button>
      {/if}
    </Menu>
  </header>
  <p class="hint facts">{facts.filter(Boolean).join(" · ")}</p>
  {#if standing !== "connected"}
    <Trouble {node}>
      {#if isUnpaired(node)}<button class="button primary first" onclick={() => (dialog = "pair")}>
          Pair again
        </button>{/if}
      {#if access !== "own" && problem && problem.code !== "node_refused"}
        <button class="button quiet" onclick={() => (dialog = "address")}>Edit address</button>
      {/if}
    </Trouble>
  {:else if machine}
    <Vitals {machine} latencyMs={node.latencyMs} />
  {/if}
  {#if lacks.length}
    <p class="hint lacks">
      Its version lacks: {lacks.map(spelled).join(", ")}. Update tmuster on {name} to get {lacks.length > 1
        ? "them"
        : "it"}.
    </p>
  {/if}
</article>

{#if dialog === "pair"}
  <Meet {node} {onclose} />
{:else if dialog === "address"}
  <Address {node} {onclose} />
{:else if dialog === "diagnostics"}
  <Diagnostics {name} {onclose} />
{:else if dialog === "revoke"}
  <Ask title="Revoke access to {name}?" verb="Revoke" danger act={() => hub.revokeNode({ name })} {onclose}>
    <p>{name} ends this hub's credential, and its open chats and terminals close. Its agents keep running.</p>
    <p>It stays listed, with its sessions stale, until you pair it again or forget it.</p>
  </Ask>
{:else if dialog === "forget"}
  <Ask title="Forget {name}?" verb="Forget" danger act={() => hub.forgetNode({ name })} {onclose}>
    <p>{name} and its sessions leave the dashboard. Its agents keep running, and its log is kept.</p>
    {#if access === "token"}
      <p>The hub deletes its copy of the token, which stays valid on {name}.</p>
    {:else if problem?.code !== "node_refused"}
      <p>The node is not told, so this hub's credential stays valid there. To end that, revoke first.</p>
    {/if}
  </Ask>
{/if}

<style>
  article {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    padding: 8px 16px 14px 35px;
    border: 1px solid var(--line);
    border-radius: 12px;
  }
  header {
    display: flex;
    align-items: center;
    gap: 10px;
    margin: 0 -8px 0 -19px;
  }
  h2 {
    font-size: var(--prose);
  }
  .state {
    font-weight: 500;
  }
  .bad {
    color: var(--bad);
  }
  .since {
    flex: 1;
    margin-left: -6px;
  }
  .facts {
    margin-top: calc(2px - var(--target) / 2);
    padding-right: 20px;
    overflow-wrap: anywhere;
  }
  .first {
    order: -1;
  }
  .lacks {
    color: var(--ask);
    overflow-wrap: anywhere;
  }
</style>
