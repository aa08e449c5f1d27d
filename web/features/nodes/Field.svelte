<!-- @component A labelled line for an address, a name or a secret, which no keyboard may correct. -->
<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";

  type Props = HTMLInputAttributes & { label: string; value: string; hint?: string };
  let { label, value = $bindable(), hint, ...rest }: Props = $props();
  const id = $props.id();
</script>

<div class="labelled">
  <label for={id}>{label}</label>
  <input
    {id}
    class="field"
    bind:value
    autocomplete="off"
    autocapitalize="off"
    spellcheck="false"
    aria-describedby={hint && `${id}-hint`}
    {...rest}
  />
  {#if hint}<p id="{id}-hint" class="hint">{hint}</p>{/if}
</div>
