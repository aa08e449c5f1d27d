<!-- @component One record of a log. -->
<script lang="ts" module>
  const CLOCK = { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" } as const;
  const TIME = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", ...CLOCK });
</script>

<script lang="ts">
  import type { ArchivedRecord } from "../../../shared/model/log.ts";

  const { record }: { record: ArchivedRecord } = $props();
  const { time, level, source, message, fields } = $derived(record);
  const at = $derived(Date.parse(time));
</script>

<li class={level}>
  <time class="hint line" title={time}>{Number.isNaN(at) ? time : TIME.format(at)}</time>
  <span class="hint line" title={source}>{source}</span>
  <p>
    {#if level !== "info"}<b>{level === "warn" ? "Warning" : "Error"}</b>{/if}
    <span class="message">{message}</span>
    {#each Object.entries(fields) as [name, value] (name)}
      <code><span>{name}=</span>{`${value} `}</code>
    {/each}
  </p>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: 112px 84px minmax(0, 1fr);
    align-items: baseline;
    gap: 0 12px;
    padding: 6px 24px;
    border-bottom: 1px solid var(--line);
    font-variant-numeric: tabular-nums;
  }
  p {
    overflow-wrap: anywhere;
  }
  .message {
    margin-right: 6px;
  }
  .message,
  code {
    unicode-bidi: isolate;
    white-space: pre-wrap;
  }
  code {
    color: var(--soft);
  }
  code span {
    color: var(--dim);
  }
  b {
    margin-right: 3px;
    color: var(--ask);
    font-weight: 600;
  }
  .error {
    background: var(--bad-wash);
  }
  .error b {
    color: var(--bad);
  }
  @media (max-width: 899px) {
    li {
      grid-template-columns: auto minmax(0, 1fr);
      padding: 8px 16px;
    }
    p {
      grid-column: 1 / -1;
    }
  }
</style>
