<!-- @component The history: what was asked, the answer, who gave it and from where. -->
<script lang="ts">
  import History from "@lucide/svelte/icons/history";
  import { untrack } from "svelte";
  import { fleet } from "../../app/fleet.svelte.ts";
  import { keyOf, linkTo } from "../../app/route.svelte.ts";
  import Blank from "../../ui/Blank.svelte";
  import { moment } from "../../ui/figures.ts";
  import Loading from "../../ui/Loading.svelte";
  import { AnswerHistory } from "./history.svelte.ts";

  const history = new AnswerHistory();
  const connected = $derived(fleet.nodes.filter(({ state }) => state === "connected").map(({ name }) => name));
  const away = $derived(fleet.nodes.map(({ name }) => name).filter((name) => !connected.includes(name)));
  const { rows, busy, problem } = $derived(history);

  $effect(() => {
    const sessions = [...(fleet.sessions?.values() ?? [])].filter(({ prompt }) => prompt);
    const promptsOf = (name: string): string =>
      sessions.flatMap(({ node, prompt }) => (node === name ? prompt?.id : [])).join();
    const wanted = connected.map((name): [string, string] => [name, promptsOf(name)]);
    untrack(() => history.cover(wanted));
  });
</script>

{#if away.length}
  <p class="hint away">Answers on {away.join(", ")} are left out while there is no connection.</p>
{/if}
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
          <span class="hint">{fleet.nodes.length > 1 ? `${node} · ` : ""}{moment(at)}</span>
          <p class="asked">{question}</p>
          {#if subject.length}<p class="asked mono">{subject.join("\n")}</p>{/if}
          <p>
            <b class={effect}>{answer ?? "Closed in the terminal"}</b>
            {#if answer !== null}<span class="hint">· {who}, from {from}</span>{/if}
          </p>
        </li>
      {/each}
    </ol>
    {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
    {#if history.more}
      <button class="button" disabled={busy} onclick={() => history.extend()}>Show older answers</button>
    {/if}
  </section>
{:else if problem}
  <Blank title="The answers did not load" text={problem}>
    <button class="button" onclick={() => history.extend()}>Try again</button>
  </Blank>
{:else if fleet.sessions && !busy}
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
  .away {
    padding: 10px 16px 0;
    text-align: center;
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
