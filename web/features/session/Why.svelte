<!-- @component The rule that gave a session its status, and the signals that it read. -->
<script lang="ts">
  import { messageOf } from "../../../shared/api/error.ts";
  import type { Session } from "../../../shared/model/session.ts";
  import { nodeApi } from "../../app/api.svelte.ts";
  import { standingOf } from "../../app/standing.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import Loading from "../../ui/Loading.svelte";
  import Mark from "../../ui/Mark.svelte";

  const { session, onclose }: { session: Session; onclose: () => void } = $props();
  const { node, id } = $derived(session);
  const { label, tone } = $derived(standingOf(session));
</script>

<Dialog title="Why this status?" {onclose}>
  <h3><Mark {tone} />{label}</h3>
  {#key label}
    {#await nodeApi(node).explain({ s: id })}
      <Loading label="Loading the signals" />
    {:then { because, signals }}
      <p>{because}</p>
      <dl>
        {#each signals as { name, value }, index (index)}
          <dt>{name}</dt>
          <dd>{value}</dd>
        {/each}
      </dl>
    {:catch error}
      <p class="problem" role="alert">{messageOf(error)}</p>
    {/await}
  {/key}
</Dialog>

<style>
  h3 {
    display: flex;
    align-items: center;
    gap: 8px;
    margin-bottom: -12px;
  }
  dl {
    display: grid;
    grid-template-columns: fit-content(40%) minmax(0, 1fr);
  }
  dt,
  dd {
    padding: 7px 0;
    border-top: 1px solid var(--line);
  }
  dt {
    padding-right: 20px;
    color: var(--dim);
  }
</style>
