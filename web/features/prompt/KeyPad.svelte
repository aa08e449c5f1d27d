<!-- @component The keys that work a dialog whose options are not known. -->
<script lang="ts">
  import type { Key } from "../../../shared/model/prompt.ts";

  const FACES: Record<Key, string> = {
    left: "←",
    up: "↑",
    down: "↓",
    right: "→",
    escape: "Esc",
    tab: "Tab",
    space: "Space",
    enter: "Enter",
  };

  const { locked, onpress }: { locked: boolean; onpress: (key: Key) => void } = $props();
</script>

<div role="group" aria-label="Key pad">
  {#each Object.keys(FACES) as Key[] as key (key)}
    <button class="button" aria-label={key} aria-disabled={locked} onclick={() => onpress(key)}>{FACES[key]}</button>
  {/each}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(4, minmax(0, 84px));
    gap: 6px;
  }
</style>
