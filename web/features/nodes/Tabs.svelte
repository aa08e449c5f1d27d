<!-- @component Switches between the nodes and their logs. -->
<script lang="ts">
  import { router } from "../../app/route.svelte.ts";

  const logs = $derived(router.page.view === "logs");
</script>

<nav aria-label="Nodes">
  <a class="button quiet" href="#/nodes" aria-current={logs ? undefined : "page"}>Machines</a>
  <a class="button quiet" href="#/logs" aria-current={logs ? "page" : undefined}>Logs</a>
</nav>
