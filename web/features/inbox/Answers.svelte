<!-- @component The history: what was asked, the answer, who gave it and from where. -->
<script lang="ts">
  import History from "@lucide/svelte/icons/history";
  import { untrack } from "svelte";
  import { PAGE_ENTRIES } from "../../../shared/model/limits.ts";
  import type { Answer } from "../../../shared/model/prompt.ts";
  import { hub, nodeApi } from "../../app/api.svelte.ts";
  import { fleet } from "../../app/fleet.svelte.ts";
  import { keyOf, linkTo } from "../../app/route.svelte.ts";
  import Blank from "../../ui/Blank.svelte";
  import { moment } from "../../ui/figures.ts";
  import Loading from "../../ui/Loading.svelte";
  import { Task } from "../../ui/task.svelte.ts";

  interface Page {
    node: string;
    answers: Answer[];
    more: boolean;
  }

  const task = new Task();
  let pages = $state.raw<Page[]>();
  const rows = $derived(
    (pages ?? [])
      .flatMap(({ node, answers }) => answers.map((each) => ({ ...each, node })))
      .sort((a, b) => b.at - a.at),
  );
  /** Changes whenever a prompt comes or goes. */
  const prompts = $derived([...(fleet.sessions?.values() ?? [])].flatMap(({ prompt }) => prompt?.id ?? []).join());
  let loadedFor = $state<string>();

  async function extend({ node, answers, more }: Page): Promise<Page> {
    if (!more) return { node, answers, more };
    const older = (await nodeApi(node).listAnswers({ before: answers.at(-1)?.seq })).answers;
    return { node, answers: [...answers, ...older], more: older.length === PAGE_ENTRIES };
  }

  async function load(): Promise<void> {
    loadedFor = prompts;
    const { nodes } = await hub.listNodes();
    pages = await Promise.all(nodes.map(({ name }) => extend({ node: name, answers: [], more: true })));
  }

  const loadOlder = (): Promise<void> => task.run(async () => (pages = await Promise.all((pages ?? []).map(extend))));

  $effect(() => {
    if (prompts !== loadedFor && !task.busy) untrack(() => void task.run(load));
  });
</script>

{#if rows.length}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section aria-label="Answers" tabindex="0">
    <ol>
      {#each rows as { node, seq, at, session, asked, answer, effect, who, from } (`${node} ${seq}`)}
        {const place = $derived({ node, id: session.id })}
        {const [question, ...subject] = $derived(asked.split("\n"))}
        <li>
          <h2 class="line">
            {#if fleet.sessions?.has(keyOf(place))}<a href={linkTo(place)}>{session.name}</a>{:else}{session.name}{/if}
          </h2>
          <span class="hint">{moment(at)}</span>
          <p class="asked">{question}</p>
          {#if subject.length}<p class="asked mono">{subject.join("\n")}</p>{/if}
          <p>
            <b class={effect}>{answer ?? "Closed in the terminal"}</b>
            {#if answer !== null}<span class="hint">· {who}, from {from}</span>{/if}
          </p>
        </li>
      {/each}
    </ol>
    {#if task.problem}<p class="problem" role="alert">{task.problem}</p>{/if}
    {#if pages?.some(({ more }) => more)}
      <button class="button" disabled={task.busy} onclick={loadOlder}>Show older answers</button>
    {/if}
  </section>
{:else if task.problem}
  <Blank title="The answers did not load" text={task.problem}>
    <button class="button" onclick={() => task.run(load)}>Try again</button>
  </Blank>
{:else if pages}
  <Blank icon={History} title="No answers yet" text="Each prompt is listed here with its answer, and who gave it." />
{:else}
  <Loading label="Loading the answers" />
{/if}

<style>
  section {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, var(--column));
    grid-auto-rows: max-content;
    justify-content: center;
    gap: 12px;
    padding: 10px 16px 24px;
    overflow-y: auto;
  }
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 3px 12px;
    padding: 12px 0;
  }
  li + li {
    border-top: 1px solid var(--line);
  }
  a {
    text-decoration: none;
  }
  a:hover {
    text-decoration: underline;
  }
  li p {
    grid-column: 1 / -1;
    overflow-wrap: anywhere;
  }
  .asked {
    color: var(--soft);
    white-space: pre-wrap;
  }
  .mono {
    font-size: var(--small);
  }
  b {
    font-weight: 550;
  }
  .allow {
    color: var(--busy);
  }
  .allow-always {
    color: var(--ask);
  }
  .deny {
    color: var(--bad);
  }
  button {
    justify-self: center;
  }
</style>
