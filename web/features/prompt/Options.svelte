<!-- @component A prompt's own options as buttons. What widens permissions comes last, and is the least of them. -->
<script lang="ts">
  import Square from "@lucide/svelte/icons/square";
  import SquareCheck from "@lucide/svelte/icons/square-check";
  import type { Effect, Option } from "../../../shared/model/prompt.ts";
  import Mark from "../../ui/Mark.svelte";

  const GROUPS: Record<string, Effect[]> = {
    choices: ["choice"],
    verdicts: ["allow", "deny"],
    wider: ["allow-always"],
  };

  interface Props {
    options: Option[];
    locked: boolean;
    /** The option that is on its way. */
    pending?: string;
    /** The option whose field is open. */
    writing?: string;
    onpick: (option: Option) => void;
  }
  const { options, locked, pending, writing, onpick }: Props = $props();
</script>

{#each Object.entries(GROUPS) as [group, effects] (group)}
  {const members = $derived(effects.flatMap((each) => options.filter(({ effect }) => effect === each)))}
  {#if members.length}
    <div class={group}>
      {#each members as option (option.id)}
        {const { id, effect, checked } = $derived(option)}
        <button
          class={["button", { primary: effect === "allow", quiet: effect === "allow-always" }]}
          role={checked === undefined ? undefined : "checkbox"}
          aria-checked={checked}
          aria-expanded={option.takesText ? writing === id : undefined}
          aria-disabled={locked}
          data-effect={effect}
          onclick={() => onpick(option)}
        >
          {#if checked}<SquareCheck />{:else if checked === false}<Square />{/if}
          <span class="words">
            {option.label}{option.takesText ? "…" : ""}
            {#if option.description}<small>{option.description}</small>{/if}
          </span>
          {#if pending === id}<span class="progress"><Mark tone="busy" /></span>{/if}
        </button>
      {/each}
    </div>
  {/if}
{/each}

<style>
  div {
    display: flex;
    flex-direction: column;
    gap: 6px;
  }
  .button {
    position: relative;
    justify-content: flex-start;
    gap: 8px;
    max-width: 100%;
    height: auto;
    min-height: var(--target);
    padding: 4px 22px 4px 12px;
    white-space: normal;
  }
  .words {
    min-width: 0;
    overflow-wrap: anywhere;
  }
  small {
    display: block;
    font-size: var(--small);
    font-weight: 400;
    opacity: 0.78;
  }
  .progress {
    --busy: currentColor;
    position: absolute;
    right: 7px;
    display: flex;
  }
  .verdicts {
    flex-flow: row wrap;
    gap: 8px;
  }
  .verdicts .button {
    justify-content: center;
    min-width: 88px;
    padding-left: 22px;
    text-align: center;
  }
  .wider {
    align-items: flex-start;
    gap: 0;
    margin: -2px 0 -4px -8px;
  }
  .wider .button {
    padding-left: 8px;
    color: var(--dim);
    font-size: var(--small);
    font-weight: 400;
  }
  .wider .words {
    text-decoration: underline var(--edge);
    text-underline-offset: 3px;
  }
  @media (max-width: 719px) {
    /* Out of reach of a thumb that is aimed at the row above. */
    .wider {
      margin-top: 8px;
    }
    .verdicts .button {
      flex-grow: 1;
    }
  }
</style>
