<!-- @component What stands beside the list while no session is open. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Inbox from "@lucide/svelte/icons/inbox";
  import SquareTerminal from "@lucide/svelte/icons/square-terminal";
  import Blank from "../ui/Blank.svelte";
  import { counted } from "../ui/figures.ts";
  import { touch } from "../ui/screen.ts";
  import { fleet } from "./fleet.svelte.ts";

  const { waiting }: { waiting: number } = $props();
</script>

{#if fleet.sessions?.size}
  <Blank
    icon={waiting ? Inbox : Check}
    title={waiting ? `${counted(waiting, "session")} ${waiting === 1 ? "needs" : "need"} you` : "Nothing needs you"}
    text="Open a session to read its conversation beside its terminal."
  >
    {#if !touch.current}
      <p class="hint">
        <span><kbd>j</kbd> <kbd>k</kbd> move</span>
        <span><kbd>n</kbd> new session</span>
        <span><kbd>?</kbd> all shortcuts</span>
      </p>
    {/if}
  </Blank>
{:else if fleet.sessions}
  <Blank
    icon={SquareTerminal}
    title="Your agents, in one place"
    text="Run claude or codex in any tmux pane, or start one here. Its conversation opens beside its live terminal."
  />
{/if}

<style>
  p {
    display: flex;
    gap: 18px;
  }
</style>
