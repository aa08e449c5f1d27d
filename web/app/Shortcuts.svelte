<!-- @component Lists the keyboard shortcuts. -->
<script lang="ts">
  import Dialog from "../ui/Dialog.svelte";
  import { INBOX_SHORTCUTS, SHORTCUTS } from "./keys.ts";

  const { onclose }: { onclose: () => void } = $props();
  const mod = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";
  const sections: Record<string, { keys: readonly string[]; label: string }[]> = {
    Dashboard: Object.values(SHORTCUTS),
    "Inbox, on the item chosen with j or k": Object.values(INBOX_SHORTCUTS),
    Message: [
      { keys: ["Enter"], label: "Send" },
      { keys: ["Shift Enter"], label: "New line" },
      { keys: ["Esc"], label: "Leave the message box" },
    ],
    Terminal: [
      { keys: [`${mod} Shift F`], label: "Search the history" },
      { keys: ["Shift PgUp"], label: "Scroll back" },
      { keys: [`${mod} C`, `${mod} V`], label: "Copy the selection, paste" },
      { keys: ["Shift Esc"], label: "Leave the terminal" },
    ],
  };
</script>

<Dialog title="Keyboard shortcuts" {onclose}>
  {#each Object.entries(sections) as [title, rows] (title)}
    <section>
      <h3 class="hint">{title}</h3>
      <dl>
        {#each rows as { keys, label } (label)}
          <dt>{label}</dt>
          <dd>
            {#each keys as key (key)}<kbd>{key}</kbd>{/each}
          </dd>
        {/each}
      </dl>
    </section>
  {/each}
</Dialog>

<style>
  dl {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 7px;
    margin-top: 6px;
  }
  dd {
    display: flex;
    justify-content: flex-end;
    gap: 4px;
  }
</style>
