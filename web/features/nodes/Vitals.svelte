<!-- @component A connected node's measures. Only one that is running out has a colour. -->
<script lang="ts">
  import type { NodeInfo } from "../../../shared/model/node.ts";
  import { counted, gigabytes } from "../../ui/figures.ts";

  const TIGHT = 0.9;

  const { machine, latencyMs = 0 }: { machine: NonNullable<NodeInfo["machine"]>; latencyMs?: number } = $props();
  const room = (label: string, { free, total }: typeof machine.disk): [string, string, string, number] => [
    label,
    gigabytes(free),
    `free of ${gigabytes(total)}`,
    1 - free / total,
  ];
  const measures = $derived<[label: string, value: string, unit: string, used: number][]>([
    ["Latency", latencyMs < 1 ? "<1" : `${Math.round(latencyMs)}`, "ms", 0],
    ["Load", machine.load.toFixed(1), `on ${counted(machine.cores, "core")}`, machine.load / machine.cores],
    room("Memory", machine.memory),
    room("Disk", machine.disk),
  ]);
</script>

<dl>
  {#each measures as [label, value, unit, used] (label)}
    <div>
      <dt class="hint">{label}</dt>
      <dd><b class={{ tight: used > TIGHT }}>{value}</b> <span class="hint">{unit}</span></dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: 2fr 3fr 4fr 4fr;
    gap: 8px 16px;
    font-variant-numeric: tabular-nums;
  }
  b {
    font-weight: 500;
  }
  .tight {
    color: var(--ask);
    font-weight: 650;
  }
  @media (max-width: 899px) {
    dl {
      grid-template-columns: 1fr 1fr;
      column-gap: 8px;
    }
  }
</style>
