<!-- @component Tries a failed turn again. -->
<script lang="ts">
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import type { Session } from "../../../shared/model/session.ts";
  import { nodeApi } from "../../app/api.svelte.ts";
  import { Task } from "../../ui/task.svelte.ts";
  import { attempt } from "../../ui/toast.svelte.ts";

  const { session }: { session: Session } = $props();
  const task = new Task();
  const retry = (): Promise<void> => task.run(() => attempt(() => nodeApi(session.node).retry({ s: session.id })));
</script>

<button class="button" disabled={task.busy} onclick={retry}><RotateCw />Retry</button>
