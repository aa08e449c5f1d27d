<!-- @component The fleet's logs, under a filter that the address holds. -->
<script lang="ts">
  import type { Level } from "../../../shared/model/log.ts";
  import { fleet } from "../../app/fleet.svelte.ts";
  import { router } from "../../app/route.svelte.ts";
  import PageHeader from "../../ui/PageHeader.svelte";
  import Tabs from "../nodes/Tabs.svelte";
  import Records from "./Records.svelte";
  import type { Filter } from "./tail.svelte.ts";

  /** Each filter is a search of the archive, so a word should cause one. */
  const TYPING_MS = 250;
  const RAISED: Level[] = ["warn", "error"];

  const query = $derived(router.page.view === "logs" ? router.page.query : "");
  const filter = $derived.by((): Filter => {
    const { source, level, text } = Object.fromEntries(new URLSearchParams(query));
    return {
      source: source?.trim() || undefined,
      level: RAISED.find((each) => each === level?.trim().toLowerCase()),
      text: text || undefined,
    };
  });
  // A forgotten node's log is still there.
  const sources = $derived(new Set(["hub", ...fleet.nodes.map(({ name }) => name), filter.source ?? "hub"]));
  let typed = $derived(filter.text ?? "");

  function change(part: Partial<Record<keyof Filter, string>>): void {
    const next = Object.entries({ ...filter, text: typed, ...part }).filter(([, value]) => value);
    router.replace(`#/logs${next.length ? "?" : ""}${new URLSearchParams(next)}`);
  }

  $effect(() => {
    if (typed === (filter.text ?? "") || router.route.view !== "logs") return;
    const timer = setTimeout(() => change({}), TYPING_MS);
    return () => clearTimeout(timer);
  });
</script>

<PageHeader title="Nodes"><Tabs /></PageHeader>
<search>
  <input
    class="field"
    type="search"
    aria-label="Search the logs"
    placeholder="Search the logs"
    maxlength="500"
    autocapitalize="off"
    spellcheck="false"
    bind:value={typed}
  />
  <select class="field" aria-label="Source" bind:value={() => filter.source ?? "", (source) => change({ source })}>
    <option value="">All sources</option>
    {#each sources as source (source)}<option value={source}>{source}</option>{/each}
  </select>
  <select class="field" aria-label="Level" bind:value={() => filter.level ?? "", (level) => change({ level })}>
    <option value="">All levels</option>
    <option value="warn">Warnings and errors</option>
    <option value="error">Errors</option>
  </select>
</search>
{#key query}<Records {filter} />{/key}

<style>
  search {
    display: grid;
    grid-template-columns: minmax(0, 420px) repeat(2, minmax(0, 170px));
    gap: 8px;
    padding: 10px 24px;
    border-bottom: 1px solid var(--line);
  }
  @media (max-width: 719px) {
    search {
      grid-template-columns: 1fr 1fr;
      padding: 10px;
    }
    input {
      grid-column: 1 / -1;
    }
  }
</style>
