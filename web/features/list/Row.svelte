<!-- @component One session in the list. -->
<script lang="ts">
  import GitBranch from "@lucide/svelte/icons/git-branch";
  import type { Session } from "../../../shared/model/session.ts";
  import { linkTo } from "../../app/route.svelte.ts";
  import { AGENT_NAMES, standingOf, stuckSend } from "../../app/standing.ts";
  import Mark from "../../ui/Mark.svelte";

  const { session, selected }: { session: Session; selected: boolean } = $props();
  const { label, tone } = $derived(standingOf(session));
  const stuck = $derived(stuckSend(session));
  const waiting = $derived(session.status === "review");
</script>

<a href={linkTo(session)} aria-current={selected ? "page" : undefined} class={{ waiting, stale: session.stale }}>
  <span class="mark"><Mark {tone} /></span>
  <span class="name line">{session.name}</span>
  <span class={waiting || tone === "ended" || session.stale ? `state ${tone}` : "unseen"}>{label}</span>
  {#if stuck}
    <span class="detail line">
      <span class="bad">{stuck.state === "refused" ? "Not sent:" : "Not confirmed:"}</span>
      {stuck.preview}
    </span>
  {:else if session.detail}
    <span class="detail line">{session.detail}</span>
  {/if}
  <span class="where hint">
    <span>{session.kind === "system" ? "System" : AGENT_NAMES[session.agent]} · {session.node} ·</span>
    {#if session.branch}<GitBranch />{/if}
    <span class="line">{session.branch ?? session.folder}</span>
  </span>
</a>

<style>
  a {
    position: relative;
    display: grid;
    grid-template-columns: 19px minmax(0, 1fr) auto;
    align-items: center;
    row-gap: 1px;
    margin: 0 8px 1px;
    padding: 8px 10px;
    border-radius: 8px;
    text-decoration: none;
  }
  @media (hover: hover) {
    a:hover {
      background: var(--hover);
    }
  }
  a[aria-current] {
    background: var(--chosen);
  }
  .mark {
    display: flex;
  }
  .name {
    font-weight: 520;
  }
  .waiting .name {
    font-weight: 650;
  }
  .state {
    padding-left: 8px;
    color: var(--dim);
    font-size: var(--small);
    font-weight: 500;
  }
  .ask {
    color: var(--ask);
  }
  .bad {
    color: var(--bad);
  }
  .detail,
  .where {
    grid-column: 2 / -1;
  }
  .detail {
    color: var(--soft);
  }
  .stale :is(.name, .detail) {
    color: var(--dim);
    font-weight: 400;
  }
  .where {
    display: flex;
    align-items: center;
    gap: 4px;
    overflow: hidden;
    white-space: nowrap;
  }
  .where :global(svg) {
    font-size: 0.8em;
  }
</style>
