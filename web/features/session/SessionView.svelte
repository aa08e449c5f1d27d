<!-- @component One session: its chat beside its terminal, or one of them where there is no room for both. -->
<script lang="ts">
  import { tick, untrack } from "svelte";
  import type { Session } from "../../../shared/model/session.ts";
  import { nodeApi } from "../../app/api.svelte.ts";
  import { fleet } from "../../app/fleet.svelte.ts";
  import { shortcuts } from "../../app/keys.ts";
  import { keyOf, linkTo, router } from "../../app/route.svelte.ts";
  import Lazy from "../../ui/Lazy.svelte";
  import { narrow, touch } from "../../ui/screen.ts";
  import { recall, remember } from "../../ui/storage.ts";
  import Chat from "../chat/Chat.svelte";
  import { Conversation } from "../chat/conversation.svelte.ts";
  import { outboxOf } from "../composer/outbox.svelte.ts";
  import Divider from "./Divider.svelte";
  import Dock from "./Dock.svelte";
  import Header from "./Header.svelte";
  import Pick from "./Pick.svelte";
  import Stop from "./Stop.svelte";

  const { session }: { session: Session } = $props();
  const { node, id, cwd } = untrack(() => session);
  const outbox = outboxOf(keyOf({ node, id }));
  const conversation = new Conversation({ node, s: id, cwd });

  let hidden = $state(recall("terminal-hidden", false));
  let share = $state(recall("terminal-share", 0.5));
  let focusWanted = $state(false);
  let picking = $state(false);
  let visibility = $state(document.visibilityState);
  let dock = $state<ReturnType<typeof Dock>>();
  let stop: ReturnType<typeof Stop>;

  const hasChat = $derived(session.agent !== "shell");
  const askedForTerminal = $derived(router.page.view === "session" && router.page.terminal);
  const terminalShown = $derived(!hasChat || askedForTerminal || (!narrow.current && !hidden));
  const chatShown = $derived(hasChat && !(narrow.current && terminalShown));

  function showTerminal(shown: boolean): void {
    if (!hasChat) return;
    if (!narrow.current) remember("terminal-hidden", (hidden = !shown));
    if (narrow.current && shown) router.go(linkTo(session, "terminal"));
    else router.replace(linkTo(session));
  }

  function toTerminal(): void {
    showTerminal(true);
    // On a phone that would raise the keyboard over what the user came to read.
    focusWanted = !touch.current;
  }

  async function compose(): Promise<void> {
    if (!chatShown) showTerminal(false);
    await tick();
    if (!dock?.focus()) focusWanted = true;
  }

  $effect(() => (hasChat ? conversation.follow((entries) => outbox.notice(entries)) : undefined));

  const unseen = $derived(session.status === "review" ? session.mark : undefined);
  $effect(() => {
    if (unseen === undefined || visibility !== "visible" || fleet.link.state !== "open") return;
    // A failure leaves the session under "Needs you", and a reconnect runs this again.
    nodeApi(node)
      .seen({ s: id, mark: unseen })
      .catch(() => {});
  });
</script>

<svelte:document bind:visibilityState={visibility} />
<svelte:window onkeydown={shortcuts({ compose, terminal: toTerminal, panel: () => showTerminal(!terminalShown) })} />

{#snippet docked()}
  <Dock
    bind:this={dock}
    {session}
    {outbox}
    plan={conversation.info.plan}
    onterminal={toTerminal}
    onstop={() => stop.request()}
  />
{/snippet}

<Header
  {session}
  info={hasChat ? conversation.info : {}}
  {terminalShown}
  ontoggle={hasChat ? () => showTerminal(!terminalShown) : undefined}
  onpick={() => (picking = true)}
  onstop={() => stop.request()}
/>
<div class="surfaces">
  {#if chatShown}
    <section aria-label="Chat" style:flex={terminalShown ? 1 - share : 1}>
      <Chat {session} {conversation} pending={outbox.pending} onpick={() => (picking = true)} />
      {@render docked()}
    </section>
    {#if terminalShown}<Divider bind:share onchange={() => remember("terminal-share", share)} />{/if}
  {/if}
  {#if terminalShown}
    <section aria-label="Terminal" class="always-dark" style:flex={chatShown ? share : 1}>
      <Lazy load={() => import("../terminal/Terminal.svelte")}>
        {#snippet children(Terminal)}<Terminal {node} {id} target={session.tmux} bind:focusWanted />{/snippet}
      </Lazy>
    </section>
  {/if}
</div>
{#if !hasChat}{@render docked()}{/if}

<Stop bind:this={stop} {session} />
{#if picking}<Pick {session} onclose={() => (picking = false)} />{/if}

<style>
  .surfaces {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  section {
    display: flex;
    flex-direction: column;
    min-width: 0;
    background: var(--page);
  }
</style>
