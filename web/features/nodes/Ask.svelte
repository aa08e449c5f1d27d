<!-- @component A dialog that does one thing to a node once it is confirmed, and shows a refusal in place. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Dialog from "../../ui/Dialog.svelte";
  import { Task } from "../../ui/task.svelte.ts";
  import Words from "../../ui/Words.svelte";

  interface Props {
    title: string;
    verb: string;
    danger?: boolean;
    act: () => Promise<unknown>;
    onclose: () => void;
    children: Snippet;
  }
  const { title, verb, danger = false, act, onclose, children }: Props = $props();
  const task = new Task();
</script>

<Dialog {title} {onclose} onsubmit={() => task.run(() => act().then(onclose))}>
  {@render children()}
  {#if task.problem}<p class="problem" role="alert"><Words text={task.problem} /></p>{/if}
  {#snippet actions()}
    <button type="button" class="button" data-first onclick={onclose}>Cancel</button>
    <button class={["button", danger ? "danger" : "primary"]} disabled={task.busy}>{verb}</button>
  {/snippet}
</Dialog>
