<!-- @component A QR code, dark on white under both themes, as cameras expect. -->
<script lang="ts">
  import { encode } from "uqr";

  const { text, label }: { text: string; label: string } = $props();
  const { data, size } = $derived(encode(text, { ecc: "M", border: 4 }));
  const path = $derived(data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join(""));
</script>

<svg role="img" aria-label={label} viewBox="0 0 {size} {size}" width={size * 5} shape-rendering="crispEdges">
  <path d={path} />
</svg>

<style>
  svg {
    max-width: 100%;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: #fff;
  }
</style>
