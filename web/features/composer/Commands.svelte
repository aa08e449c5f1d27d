<!-- @component Completes a slash command while its name is being typed. -->
<script lang="ts">
  import type { Command } from "../../../shared/model/entry.ts";
  import type { Outbox } from "./outbox.svelte.ts";

  interface Props {
    id: string;
    outbox: Outbox;
    /** What follows the slash. */
    typed: string;
    /** The id of the highlighted option. */
    active?: string;
  }
  let { id, outbox, typed, active = $bindable() }: Props = $props();
  let all = $state.raw<Command[]>([]);
  let moves = $derived.by(() => (void typed, 0));
  const matches = $derived.by(() => {
    const word = typed.toLowerCase();
    const rank = ({ name }: Command): number => Number(name !== word) + Number(!name.toLowerCase().startsWith(word));
    return all.filter(({ name }) => name.toLowerCase().includes(word)).sort((a, b) => rank(a) - rank(b));
  });
  const chosen = $derived(matches.at(moves % matches.length));

  $effect(() => {
    // Without the list, a command can still be typed whole.
    outbox.commands().then(
      (commands) => (all = commands),
      () => undefined,
    );
  });
  $effect(() => {
    active = chosen && `${id}-${matches.indexOf(chosen)}`;
    if (active) document.getElementById(active)?.scrollIntoView({ block: "nearest" });
  });

  function complete({ name }: Command): void {
    outbox.draft = `/${name} `;
  }

  /** Whether the key was for the list. Enter never sends a command that the user has not seen whole in the box. */
  export function take({ key, shiftKey }: KeyboardEvent): boolean {
    if (!chosen || shiftKey) return false;
    if (key === "ArrowDown" || key === "ArrowUp") moves += key === "ArrowDown" ? 1 : -1;
    else if (key === "Tab" || (key === "Enter" && chosen.name !== typed)) complete(chosen);
    else return false;
    return true;
  }
</script>

{#if matches.length}
  <div {id} role="listbox" aria-label="Slash commands" tabindex="-1" onmousedown={(event) => event.preventDefault()}>
    {#each matches as command, index (command.name)}
      <button id="{id}-{index}" role="option" aria-selected={command === chosen} onclick={() => complete(command)}>
        <span class="mono">/{command.name}</span>
        <span class="hint line">{command.description}</span>
      </button>
    {/each}
  </div>
{/if}

<style>
  div {
    max-height: min(calc(var(--target) * 6.5), calc(var(--view-height, 100dvh) * 0.36));
    padding: 5px;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: 12px;
    background: var(--raised);
  }
  button {
    display: flex;
    align-items: center;
    gap: 12px;
    width: 100%;
    height: var(--target);
    padding: 0 9px;
    border-radius: 7px;
    white-space: nowrap;
  }
  .mono {
    flex: none;
    min-width: 9em;
    font-size: var(--small);
  }
  button:hover {
    background: var(--hover);
  }
  button[aria-selected="true"] {
    background: var(--chosen);
  }
  button[aria-selected="true"] .hint {
    color: var(--soft);
  }
</style>
