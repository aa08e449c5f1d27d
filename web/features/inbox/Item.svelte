<!-- @component One session that needs the user, with the ways to deal with it in place. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Reply from "@lucide/svelte/icons/reply";
  import { flushSync, untrack } from "svelte";
  import type { Session } from "../../../shared/model/session.ts";
  import { nodeApi } from "../../app/api.svelte.ts";
  import { keyOf, linkTo, router } from "../../app/route.svelte.ts";
  import { AGENT_NAMES, standingOf } from "../../app/standing.ts";
  import { moment } from "../../ui/figures.ts";
  import Mark from "../../ui/Mark.svelte";
  import { Task } from "../../ui/task.svelte.ts";
  import Composer from "../composer/Composer.svelte";
  import { outboxOf } from "../composer/outbox.svelte.ts";
  import Undelivered from "../composer/Undelivered.svelte";
  import PromptCard from "../prompt/PromptCard.svelte";
  import Retry from "../session/Retry.svelte";
  import LastReply from "./LastReply.svelte";

  interface Props {
    session: Session;
    /** How many items there are. When one leaves, a list that is scrolled to its end slides under the pointer. */
    count: number;
    chosen: boolean;
    replying: boolean;
    onchoose: () => void;
    onreply: () => void;
  }
  const { session, count, chosen, replying, onchoose, onreply }: Props = $props();
  const neighbours = $derived(count);
  const outbox = outboxOf(untrack(() => keyOf(session)));
  const task = new Task();
  const { label, tone } = $derived(standingOf(session));
  const shell = $derived(session.agent === "shell");
  const exited = $derived(session.reason === "exited");
  const listens = $derived(!exited && session.kind === "agent");
  const unseen = $derived(session.status === "review" && !session.prompt);
  /** Also once it has been seen elsewhere, while a reply is being written here. */
  const finished = $derived(
    session.reason === "done" || (session.status === "idle" && !session.stale && !exited && !shell),
  );
  let element: HTMLElement;
  let card = $state<ReturnType<typeof PromptCard>>();
  let lastReply = $state<ReturnType<typeof LastReply>>();
  let composer = $state<ReturnType<typeof Composer>>();

  $effect(() => {
    if (neighbours) card?.disturb();
  });

  export function reveal(): void {
    element.focus({ preventScroll: true });
    element.scrollIntoView({ block: "nearest" });
  }

  export function decide(effect: "allow" | "deny"): void {
    card?.decide(effect);
  }

  export function reply(): void {
    // An agent's question comes at the end.
    lastReply?.expand();
    flushSync(onreply);
    composer?.focus();
    element.scrollIntoView({ block: "nearest" });
  }

  export function markSeen(): void {
    if (unseen) void task.run(() => nodeApi(session.node).seen({ s: session.id, mark: session.mark }));
  }

  const resume = (): Promise<void> => task.run(() => nodeApi(session.node).resume({ s: session.id }));
</script>

<article
  bind:this={element}
  class={{ chosen, asking: session.prompt }}
  aria-label={session.name}
  aria-current={chosen}
  tabindex="-1"
  onfocusin={onchoose}
>
  <header>
    <Mark {tone} />
    <h2 class="line"><a href={linkTo(session)}>{session.name}</a></h2>
    <span class="hint state {tone}">{label}</span>
    <span class="hint line where">
      {AGENT_NAMES[session.agent]} · {session.node} · {session.branch ?? session.folder}
    </span>
    {#if session.changedAt}<span class="hint when">{moment(session.changedAt)}</span>{/if}
  </header>
  {#if session.prompt}
    <PromptCard
      bind:this={card}
      {session}
      prompt={session.prompt}
      bare
      onterminal={() => router.go(linkTo(session, "terminal"))}
    />
  {:else if finished}
    <LastReply bind:this={lastReply} {session} />
  {:else if session.detail}
    <p class="detail">{session.detail}</p>
  {/if}
  <Undelivered {session} {outbox} onedit={reply} />
  {#each outbox.pending as { key, text, state } (key)}
    <p class="hint line" role="status">{state === "accepted" ? "Delivered:" : "Sending:"} {text.slice(0, 300)}</p>
  {/each}
  {#if replying && (listens || outbox.draft)}
    <Composer bind:this={composer} {outbox} label="Reply to {session.name}" literal={shell} />
  {/if}
  {#if task.problem}<p class="problem" role="alert">{task.problem}</p>{/if}
  {#if !session.prompt}
    <div class="actions">
      {#if session.failed}<Retry {session} />{/if}
      {#if exited && !shell && !session.stale}
        <button class="button" disabled={task.busy} onclick={resume}>Resume</button>
      {:else if listens && !replying}
        <button class="button" onclick={reply}><Reply />Reply</button>
      {/if}
      {#if unseen}<button class="button quiet" disabled={task.busy} onclick={markSeen}>
          <Check />Mark as seen
        </button>{/if}
      <a class="button quiet open" href={linkTo(session)}>Open</a>
    </div>
  {/if}
</article>

<style>
  article {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    padding: 12px 16px 14px;
    border: 1px solid var(--line);
    border-radius: 12px;
    outline: 0;
  }
  .asking {
    border-color: color-mix(in srgb, var(--ask-mark) 40%, transparent);
    background: var(--ask-wash);
  }
  @media (pointer: fine) {
    .chosen {
      outline: 2px solid var(--ink);
      outline-offset: -1px;
    }
  }
  header {
    display: flex;
    align-items: center;
    gap: 0 8px;
    white-space: nowrap;
  }
  h2 a {
    text-decoration: none;
  }
  h2 a:hover {
    text-decoration: underline;
  }
  .state {
    font-weight: 500;
  }
  .ask {
    color: var(--ask);
  }
  .bad {
    color: var(--bad);
  }
  .where {
    flex: 1;
    text-align: right;
  }
  .detail {
    font-size: var(--prose);
    overflow-wrap: anywhere;
  }
  .actions {
    display: flex;
    gap: 6px;
  }
  .actions > .quiet:first-child:not(.open) {
    margin-left: -10px;
  }
  .open {
    margin: 0 -8px 0 auto;
  }
  @media (max-width: 719px) {
    article {
      padding-inline: 14px;
    }
    .when {
      display: none;
    }
  }
</style>
