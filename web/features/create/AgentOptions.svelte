<!-- @component The settings of an agent's launch. Each is the CLI's own until the user changes it. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Preset } from "../../../shared/model/launch.ts";
  import type { Options } from "./form.ts";

  interface Props {
    preset: Preset;
    /** The preset was fetched for the folder that the form now names. */
    current: boolean;
    options: Options;
  }
  let { preset, current, options = $bindable() }: Props = $props();
  const inForce = $derived(current ? preset.modeInForce : undefined);
  const risky = $derived(preset.modes.find(({ id }) => id === options.mode)?.risky);
  const noSystemPrompt = $derived(preset.lacks?.includes("systemPrompt"));
</script>

<div class="options">
  <label class="labelled">
    Model
    <input
      class="field"
      list="models"
      bind:value={options.model}
      placeholder="Default"
      autocapitalize="off"
      spellcheck="false"
    />
    <datalist id="models">
      {#each preset.models as model (model)}<option value={model}></option>{/each}
    </datalist>
  </label>
  <label class="labelled">
    Effort
    <select class="field" bind:value={options.effort} disabled={preset.lacks?.includes("effort")}>
      <option value="">{preset.lacks?.includes("effort") ? "Unavailable" : "Default"}</option>
      {#each preset.efforts as effort (effort)}<option>{effort}</option>{/each}
    </select>
  </label>
  <label class="labelled mode">
    Permissions
    <select class="field" bind:value={options.mode} aria-describedby="mode-note">
      <option value="">Default</option>
      {#each preset.modes as { id, label, risky } (id)}<option value={id}>
          {label}{risky ? " (risky)" : ""}
        </option>{/each}
    </select>
  </label>
  <p id="mode-note" class="hint">
    {#if risky}
      <span class="problem">Risky: in this mode the agent can act without asking you.</span>
    {:else if options.mode}
      Applies to this session only.
    {:else if inForce}
      Permissions in force here: <b>{inForce.label}</b> ({inForce.source})
    {:else}
      The CLI's own permission setting applies.
    {/if}
  </p>
</div>
<details>
  <summary><ChevronRight />Extra system prompt</summary>
  <textarea
    class="field"
    rows="3"
    aria-label="Extra system prompt"
    bind:value={options.systemPrompt}
    disabled={noSystemPrompt}
    placeholder={noSystemPrompt ? `${preset.label} cannot be given one.` : undefined}></textarea>
</details>

<style>
  .options {
    display: grid;
    grid-template-columns: 3fr 2fr 4fr;
    gap: 5px 10px;
  }
  .field:not(textarea) {
    height: var(--target);
    padding-block: 0;
  }
  p {
    grid-column: 1 / -1;
  }
  b {
    color: var(--ink);
    font-weight: 500;
  }
  details {
    margin: -8px 0;
  }
  summary {
    display: flex;
    align-items: center;
    gap: 4px;
    height: var(--target);
    color: var(--soft);
    font-weight: 500;
  }
  summary::-webkit-details-marker {
    display: none;
  }
  details[open] :global(svg) {
    rotate: 90deg;
  }
  @media (max-width: 719px) {
    .options {
      grid-template-columns: 1fr 1fr;
    }
    .mode {
      grid-column: 1 / -1;
      margin-top: 11px;
    }
  }
</style>
