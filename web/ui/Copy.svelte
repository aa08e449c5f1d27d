<!-- @component A button that copies text, and shows that it did. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import CopyIcon from "@lucide/svelte/icons/copy";
  import { copy } from "./clipboard.ts";
  import { toast } from "./toast.svelte.ts";

  const { text, label = "Copy" }: { text: string; label?: string } = $props();
  let copied = $state(false);

  function onclick(): void {
    copied = copy(text);
    if (copied) setTimeout(() => (copied = false), 1500);
    else toast.text = "This browser refused to copy. Select the text instead.";
  }
</script>

<button type="button" class="button icon" aria-label={copied ? "Copied" : label} title={label} {onclick}>
  {#if copied}<Check />{:else}<CopyIcon />{/if}
</button>
