<!-- @component Stops a session, after asking if it is not tmuster's or is in the middle of a turn. -->
<script lang="ts">
  import type { Session } from "../../../shared/model/session.ts";
  import { nodeApi } from "../../app/api.svelte.ts";
  import { linkTo, router } from "../../app/route.svelte.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import { Task } from "../../ui/task.svelte.ts";
  import { attempt } from "../../ui/toast.svelte.ts";

  const { session }: { session: Session } = $props();
  const task = new Task();
  const midTurn = $derived(session.status === "working" || session.reason === "prompt");
  let asking = $state(false);

  async function stop(): Promise<void> {
    const link = linkTo(session);
    await nodeApi(session.node).stop({ s: session.id });
    if ([link, `${link}/terminal`].includes(router.pageHash)) router.replace("#/");
  }

  export function request(): void {
    if (session.managed && !midTurn) void attempt(stop);
    else asking = true;
  }
</script>

{#if asking}
  <Dialog title="Stop {session.name}?" onclose={() => (asking = false)} onsubmit={() => task.run(stop)}>
    <p>
      {#if !session.managed}tmuster did not create this session.{/if}
      {#if midTurn}It is in the middle of its work.{/if}
      Stopping closes only its pane, <code>{session.tmux.pane}</code> in the tmux session
      <code>{session.tmux.session}</code>, and ends what runs there.
    </p>
    {#if task.problem}<p class="problem" role="alert">{task.problem}</p>{/if}
    {#snippet actions()}
      <button type="button" class="button" data-first onclick={() => (asking = false)}>Cancel</button>
      <button class="button danger" disabled={task.busy}>Stop session</button>
    {/snippet}
  </Dialog>
{/if}
