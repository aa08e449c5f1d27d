<!-- @component One dim line for a tool call, a thought or a change of plan, which opens to all of it. -->
<script lang="ts">
  import Bot from "@lucide/svelte/icons/bot";
  import Lightbulb from "@lucide/svelte/icons/lightbulb";
  import ListChecks from "@lucide/svelte/icons/list-checks";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Wrench from "@lucide/svelte/icons/wrench";
  import type { Entry } from "../../../shared/model/entry.ts";
  import { fleet } from "../../app/fleet.svelte.ts";
  import { keyOf } from "../../app/route.svelte.ts";
  import Mark from "../../ui/Mark.svelte";
  import Block from "./Block.svelte";
  import { Detail } from "./detail.svelte.ts";
  import Extras from "./Extras.svelte";
  import Markdown from "./Markdown.svelte";
  import Patch from "./Patch.svelte";
  import { countChanges } from "./hunks.ts";
  import Steps from "./Steps.svelte";
  import { subagentView } from "./nesting.ts";
  import { relative, type Thread } from "./thread.ts";

  const props: { entry: Entry; thread: Thread; onopen: () => void } = $props();
  const detail = new Detail(() => props);
  const entry = $derived(detail.entry);
  const tool = $derived(entry.kind === "tool" ? entry : undefined);
  const steps = $derived(entry.kind === "plan" ? entry.steps : undefined);
  const Icon = $derived(
    steps ? ListChecks : !tool ? Lightbulb : tool.subagent ? Bot : tool.diffs?.length ? Pencil : Wrench,
  );
  const gist = $derived.by(() => {
    if (steps) return `${steps.filter(({ status }) => status === "done").length} of ${steps.length} done`;
    return tool ? relative(entry.text, props.thread).slice(0, 300) : entry.text.slice(0, 300).replaceAll("**", "");
  });
  /** A transcript records a call before the user has approved it. */
  const progress = $derived.by(() => {
    if (tool?.state !== "running") return tool?.state;
    return fleet.sessions?.get(keyOf({ node: props.thread.node, id: props.thread.s }))?.prompt ? "waiting" : "running";
  });
  let open = $state(false);

  function toggle(): void {
    open = !open;
    if (open) props.onopen();
  }
</script>

<button class="act" aria-expanded={open} onclick={toggle}>
  <span class="sign">
    {#if progress === "running"}<Mark tone="busy" />{:else if progress === "waiting"}<Mark tone="ask" />{:else}<Icon
      />{/if}
  </span>
  <span class="name line">{tool?.name ?? (steps ? "Plan" : "Thought")}</span>
  <span class={["line", { gist: tool }]}>{gist}</span>
  {#if tool?.diffs?.length && !tool.cut}
    {const { added, removed } = $derived(countChanges(tool.diffs))}
    <span class="end gist"><span class="added">+{added}</span> <span class="problem">−{removed}</span></span>
  {/if}
  {#if tool && tool.state !== "done"}
    <span class={["end", { problem: tool.state === "failed", unseen: progress === "running" }]}>{progress}</span>
  {/if}
</button>
{#if open}
  <div class="body">
    {#if tool}
      {#if !tool.diffs?.length && (tool.input ?? tool.text)}<Block label="Input" text={tool.input ?? tool.text} />{/if}
      {#each tool.diffs ?? [] as diff, index (index)}<Patch
          diff={{ ...diff, path: relative(diff.path, props.thread) }}
        />{/each}
      <!-- Under a diff that was applied, the output only says so. -->
      {#if tool.output && !(tool.diffs?.length && tool.state === "done")}<Block
          label="Output"
          text={tool.output}
        />{/if}
      {#if tool.subagent}
        {const Subagent = subagentView()}
        <Subagent thread={{ ...props.thread, subagent: tool.subagent }} running={tool.state === "running"} />
      {/if}
    {:else}
      {#if entry.text}<Markdown text={entry.text} dim />{/if}
      {#if steps}<Steps {steps} />{/if}
    {/if}
    <Extras {detail} thread={props.thread} />
    <button class="raw hint" onclick={() => detail.showRaw()}>Raw record</button>
  </div>
{/if}

<style>
  .act {
    position: relative;
    display: flex;
    align-items: center;
    gap: 7px;
    width: 100%;
    height: var(--row);
    border-radius: 6px;
    color: var(--dim);
  }
  .act:hover,
  .act[aria-expanded="true"] {
    color: var(--ink);
  }
  .sign {
    display: grid;
    flex: none;
    place-items: center;
    width: 16px;
    font-size: 0.88em;
  }
  .name {
    flex: none;
    max-width: 50%;
    font-weight: 500;
  }
  .gist {
    font-family: var(--mono);
    font-size: var(--small);
    font-variant-ligatures: none;
  }
  .end {
    flex: none;
    font-size: var(--small);
  }
  .added {
    color: var(--busy);
  }
  .body {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    margin: 2px 0 4px 23px;
  }
  .raw {
    justify-self: start;
    height: calc(var(--row) - 4px);
  }
  .raw:hover {
    text-decoration: underline;
  }
  @media (max-width: 719px) {
    .body {
      margin-left: 0;
    }
  }
</style>
