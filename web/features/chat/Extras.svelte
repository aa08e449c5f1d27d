<!-- @component What any entry may have beside its text: images, a way to its cut-off rest, and its raw records. -->
<script lang="ts">
  import { urlOf } from "../../../shared/api/client.ts";
  import { routes } from "../../../shared/api/routes.ts";
  import { address } from "../../app/api.svelte.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import Block from "./Block.svelte";
  import type { Detail } from "./detail.svelte.ts";
  import { targetOf, type Thread } from "./thread.ts";

  const { detail, thread }: { detail: Detail; thread: Thread } = $props();
  const { id, images = 0, cut } = $derived(detail.entry);
  let enlarged = $state<string>();

  function indented(record: string): string {
    try {
      return JSON.stringify(JSON.parse(record), null, 2);
    } catch {
      return record;
    }
  }
</script>

{#if images}
  <div class="images">
    {#each { length: images }, index}
      {const src = $derived(address(urlOf(routes.node.image, { ...targetOf(thread), id, index }, thread.node)))}
      <button onclick={() => (enlarged = src)}><img {src} alt="Attachment {index + 1}" loading="lazy" /></button>
    {/each}
  </div>
{/if}
{#if cut}
  <button class="button whole" disabled={detail.task.busy} onclick={() => detail.fetch()}>Cut short. Show all</button>
{/if}
{#if detail.task.problem}<p class="problem" role="alert">{detail.task.problem}</p>{/if}

{#if enlarged}
  <Dialog title="Image" large onclose={() => (enlarged = undefined)}>
    <img class="large" src={enlarged} alt="The attachment, enlarged" />
  </Dialog>
{/if}
{#if detail.rawShown}
  <Dialog title="Raw record" large onclose={() => (detail.rawShown = false)}>
    {#each detail.records as record, index (index)}
      <Block label="Transcript line" text={indented(record)} copied={record} tall />
    {/each}
  </Dialog>
{/if}

<style>
  .images {
    display: flex;
    gap: 8px;
    margin-top: 6px;
    overflow-x: auto;
  }
  /* A fixed height, so that nothing moves when an image arrives. */
  .images img {
    display: block;
    min-width: 60px;
    max-width: 260px;
    height: 132px;
    border: 1px solid var(--line);
    border-radius: 8px;
    object-fit: cover;
    cursor: zoom-in;
  }
  .images button {
    flex: none;
  }
  .large {
    max-width: 100%;
    margin: auto;
  }
  .whole {
    width: fit-content;
    margin-top: 6px;
    font-size: var(--small);
  }
</style>
