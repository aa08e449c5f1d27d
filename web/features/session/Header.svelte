<!-- @component Says which session this is and how it stands, and holds its actions. -->
<script lang="ts">
  import ArrowLeftRight from "@lucide/svelte/icons/arrow-left-right";
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import CirclePause from "@lucide/svelte/icons/circle-pause";
  import CircleQuestionMark from "@lucide/svelte/icons/circle-question-mark";
  import GitBranch from "@lucide/svelte/icons/git-branch";
  import GitFork from "@lucide/svelte/icons/git-fork";
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import PanelRight from "@lucide/svelte/icons/panel-right";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Pin from "@lucide/svelte/icons/pin";
  import Power from "@lucide/svelte/icons/power";
  import Server from "@lucide/svelte/icons/server";
  import Shrink from "@lucide/svelte/icons/shrink";
  import SquareTerminal from "@lucide/svelte/icons/square-terminal";
  import type { ChatInfo } from "../../../shared/model/entry.ts";
  import type { Session } from "../../../shared/model/session.ts";
  import { nodeApi } from "../../app/api.svelte.ts";
  import { fleet } from "../../app/fleet.svelte.ts";
  import { linkTo, router } from "../../app/route.svelte.ts";
  import { standingOf } from "../../app/standing.ts";
  import Mark from "../../ui/Mark.svelte";
  import Menu from "../../ui/Menu.svelte";
  import { narrow, phone } from "../../ui/screen.ts";
  import { attempt } from "../../ui/toast.svelte.ts";
  import Rename from "./Rename.svelte";
  import Usage from "./Usage.svelte";
  import Why from "./Why.svelte";

  interface Props {
    session: Session;
    info: ChatInfo;
    terminalShown: boolean;
    /** Absent where the terminal is the only surface. */
    ontoggle?: () => void;
    onpick: () => void;
    onstop: () => void;
  }
  const { session, info, terminalShown, ontoggle, onpick, onstop }: Props = $props();
  const { label, tone } = $derived(standingOf(session));
  const own = $derived(session.kind === "agent");
  let explaining = $state(false);
  let renaming = $state(false);

  const interrupt = (): Promise<void> => attempt(() => nodeApi(session.node).interrupt({ s: session.id }));
  const adopt = (): Promise<void> => attempt(() => nodeApi(session.node).adopt({ name: session.id }));
  const compact = (): Promise<void> => attempt(() => nodeApi(session.node).compact({ s: session.id }));

  async function fork(): Promise<void> {
    const copy = await nodeApi(session.node).fork({ s: session.id });
    fleet.expect(copy);
    router.go(linkTo(copy));
  }
</script>

<header>
  {#if phone.current}<a class="button icon back" href="#/" aria-label="All sessions"><ChevronLeft /></a>{/if}
  <div class="title">
    <div class="row">
      <h1 class="line" ondblclick={() => (renaming = own)}>{session.name}</h1>
      <button title="Why this status?" disabled={session.stale} onclick={() => (explaining = true)}>
        <span class="state hint {tone}" role="status"><Mark {tone} />{label}</span>
      </button>
    </div>
    <div class="row where hint">
      <span>{session.node} ·</span>
      <span class="line" title={session.cwd}>
        {phone.current ? session.folder.split("/").at(-1) || "/" : session.folder}
      </span>
      {#if session.branch}<span>·</span><GitBranch /><span class="line">{session.branch}</span>{/if}
    </div>
  </div>
  {#if !narrow.current}<Usage {info} />{/if}
  {#if session.status === "working" && own}
    <button class={["button", { icon: phone.current }]} aria-label="Interrupt" onclick={interrupt}>
      <CirclePause />{phone.current ? "" : "Interrupt"}
    </button>
  {/if}
  {#if ontoggle && narrow.current}
    <button class="button icon" aria-label={terminalShown ? "Show chat" : "Show terminal"} onclick={ontoggle}>
      {#if terminalShown}<MessageSquare />{:else}<SquareTerminal />{/if}
    </button>
  {:else if ontoggle}
    <button
      class="button icon"
      aria-label="Show terminal"
      title="Show or hide the terminal (\)"
      aria-pressed={terminalShown}
      onclick={ontoggle}
    >
      <PanelRight />
    </button>
  {/if}
  <Menu label="Session actions">
    {#if narrow.current && info.model}<div class="usage"><Usage {info} /></div>{/if}
    {#if session.stale}
      <button role="menuitem" onclick={() => router.go("#/nodes")}><Server />Show the nodes</button>
    {:else if own}
      <button role="menuitem" onclick={() => (renaming = true)}><Pencil />Rename</button>
      {#if session.reason !== "exited"}<button role="menuitem" onclick={interrupt}>
          <CirclePause />Interrupt
        </button>{/if}
      {#if session.changedAt}
        <button
          role="menuitem"
          title="Start a new session on a copy of this conversation"
          onclick={() => attempt(fork)}
        >
          <GitFork />Fork
        </button>
        {#if session.reason !== "exited"}
          <button role="menuitem" title="Have the agent replace its context with a summary" onclick={compact}>
            <Shrink />Compact
          </button>
        {/if}
      {/if}
      {#if !session.managed}
        <button role="menuitem" title="Manage it as if tmuster had created it" onclick={adopt}><Pin />Adopt</button>
      {/if}
    {/if}
    {#if !session.stale}
      {#if session.candidates?.length && session.conversation?.link !== "exact"}
        <button role="menuitem" onclick={onpick}><ArrowLeftRight />Change conversation</button>
      {/if}
      <button role="menuitem" onclick={() => (explaining = true)}><CircleQuestionMark />Why this status?</button>
      <button role="menuitem" class="problem" onclick={onstop}><Power />Stop</button>
    {/if}
  </Menu>
</header>

{#if explaining}<Why {session} onclose={() => (explaining = false)} />{/if}
{#if renaming}<Rename {session} onclose={() => (renaming = false)} />{/if}

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
    height: var(--bar);
    padding: 0 12px 0 24px;
    border-bottom: 1px solid var(--line);
  }
  .title {
    flex: 1;
    min-width: 0;
  }
  .row,
  .state {
    display: flex;
    align-items: center;
    gap: 10px;
    white-space: nowrap;
  }
  h1 {
    font-size: calc(var(--prose) + 1px);
    letter-spacing: -0.01em;
  }
  .state {
    gap: 6px;
    font-weight: 500;
  }
  .row button {
    flex: none;
  }
  :enabled > .state:hover {
    text-decoration: underline;
  }
  .ask {
    color: var(--ask);
  }
  .bad {
    color: var(--bad);
  }
  .busy {
    color: var(--busy);
  }
  .where {
    gap: 4px;
  }
  .where :global(svg) {
    font-size: 0.8em;
  }
  .usage {
    margin-bottom: 4px;
    padding: 8px 0 10px 10px;
    border-bottom: 1px solid var(--line);
  }
  .back {
    font-size: 19px;
  }
  @media (max-width: 719px) {
    header {
      gap: 0;
      padding: 0 4px 0 0;
    }
  }
</style>
