<!-- @component The plan that the agent is following: one line, which opens to its steps. -->
<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ListChecks from "@lucide/svelte/icons/list-checks";
  import type { Step } from "../../../shared/model/entry.ts";
  import Steps from "./Steps.svelte";

  const { steps }: { steps: Step[] } = $props();
  const done = $derived(steps.filter(({ status }) => status === "done").length);
  const now = $derived(
    steps.find(({ status }) => status === "active") ?? steps.find(({ status }) => status !== "done"),
  );
</script>

<details>
  <summary>
    <ListChecks /><b>Plan {done}/{steps.length}</b><span class="line">{now?.text}</span><ChevronDown />
  </summary>
  <div><Steps {steps} /></div>
</details>

<style>
  details {
    border: 1px solid var(--line);
    border-radius: 12px;
  }
  summary {
    display: flex;
    align-items: center;
    gap: 8px;
    height: max(34px, var(--target));
    padding: 0 13px;
    border-radius: 12px;
    color: var(--dim);
  }
  summary::-webkit-details-marker {
    display: none;
  }
  details[open] summary :global(svg:last-child) {
    rotate: 180deg;
  }
  b {
    flex: none;
    color: var(--soft);
    font-weight: 500;
  }
  .line {
    flex: 1;
  }
  div {
    max-height: 28vh;
    padding: 2px 13px 12px;
    overflow-y: auto;
  }
</style>
