<!-- @component What lies under the conversation: the plan, whatever waits for the user, and the composer. -->
<script lang="ts">
  import type { Step } from "../../../shared/model/entry.ts";
  import type { Session } from "../../../shared/model/session.ts";
  import { nodeApi } from "../../app/api.svelte.ts";
  import { fleet } from "../../app/fleet.svelte.ts";
  import { linkTo, router } from "../../app/route.svelte.ts";
  import { AGENT_NAMES } from "../../app/standing.ts";
  import { narrow } from "../../ui/screen.ts";
  import { Task } from "../../ui/task.svelte.ts";
  import CurrentPlan from "../chat/CurrentPlan.svelte";
  import Composer from "../composer/Composer.svelte";
  import type { Outbox } from "../composer/outbox.svelte.ts";
  import Undelivered from "../composer/Undelivered.svelte";
  import PromptCard from "../prompt/PromptCard.svelte";
  import Away from "./Away.svelte";
  import Card from "./Card.svelte";
  import Retry from "./Retry.svelte";

  interface Props {
    session: Session;
    outbox: Outbox;
    plan?: Step[];
    onterminal: () => void;
    onstop: () => void;
  }
  const { session, outbox, plan, onterminal, onstop }: Props = $props();
  const task = new Task();
  const shell = $derived(session.agent === "shell");
  const agent = $derived(shell ? "The command" : AGENT_NAMES[session.agent]);
  let composer = $state<ReturnType<typeof Composer>>();

  /** False if there is no composer. */
  export function focus(): boolean {
    composer?.focus();
    return Boolean(composer);
  }

  async function revive(how: "resume" | "toShell"): Promise<void> {
    const next = await nodeApi(session.node)[how]({ s: session.id });
    fleet.expect(next);
    router.go(linkTo(next));
  }
</script>

<div class={["dock", { shell }]}>
  {#if session.stale}
    <Away name={session.node} />
  {:else if !shell && session.reason !== "exited" && plan?.some(({ status }) => status !== "done")}
    <CurrentPlan steps={plan} />
  {/if}
  {#if session.prompt}<PromptCard {session} prompt={session.prompt} {onterminal} />{/if}
  {#if session.failed && session.sends.length + outbox.pending.length === 0}
    <div class="failed"><span class="hint">The last turn failed.</span><Retry {session} /></div>
  {/if}
  <Undelivered {session} {outbox} onedit={focus} />
  {#if session.kind === "system"}
    <p class="hint">This session belongs to tmuster, and takes no messages.</p>
  {:else if session.reason === "exited" && !session.stale}
    <Card title={session.detail ?? `${agent} has exited`} problem={task.problem}>
      {#if !shell}
        <button class="button primary" disabled={task.busy} onclick={() => task.run(() => revive("resume"))}>
          Resume
        </button>
      {/if}
      <button class="button" disabled={task.busy} onclick={() => task.run(() => revive("toShell"))}>
        Turn into a shell
      </button>
      <button class="button" disabled={task.busy} onclick={onstop}>Stop</button>
      {#if narrow.current && !shell}<button class="button" onclick={onterminal}>Show its output</button>{/if}
    </Card>
  {:else if session.reason !== "exited" && (!shell || outbox.draft)}
    <Composer bind:this={composer} {outbox} label={shell ? "Run a command" : `Message ${agent}`} literal={shell} />
  {/if}
</div>

<style>
  .dock {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 8px;
    max-height: 72%;
    padding: 0 max(20px, (100% - var(--column)) / 2 - 4px) 16px;
    overflow-y: auto;
  }
  .dock > :global(*) {
    flex: none;
  }
  .dock.shell {
    padding-top: 10px;
    padding-bottom: 10px;
  }
  .dock:not(:has(*)) {
    display: none;
  }
  .failed {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 10px;
  }
  p {
    text-align: center;
  }
  @media (max-width: 719px) {
    .dock {
      padding: 0 10px 10px;
    }
  }
</style>
