<!-- @component The choice of what a new session runs. -->
<script lang="ts">
  import type { Preset } from "../../../shared/model/launch.ts";
  import { AGENT_NAMES } from "../../app/standing.ts";
  import type { Program } from "./form.ts";

  interface Props {
    /** Absent while they load. */
    presets?: Preset[];
    program: Program;
    onchange: () => void;
  }
  let { presets, program = $bindable(), onchange }: Props = $props();
  const choices = $derived<{ id: string; label: string; path?: string | null }[]>([
    ...(presets ?? Object.entries(AGENT_NAMES).map(([id, label]) => ({ id, label }))),
    { id: "command", label: "Command" },
  ]);
  const path = $derived(choices.find(({ id }) => id === program)?.path);
  const missing = $derived(choices.filter((choice) => choice.path === null));
</script>

<fieldset>
  <legend>Run</legend>
  <div>
    {#each choices as { id, label, path } (id)}
      <label>
        <input type="radio" name="program" value={id} disabled={path === null} bind:group={program} {onchange} />
        {label}
      </label>
    {/each}
  </div>
  <p class="hint line" title={path}>
    {#if program === "command"}Any line that your shell can run.{:else if path}<code>{path}</code>{:else}&nbsp;{/if}
  </p>
  {#if missing.length}
    <p class="hint">Not installed, or not on the node's PATH: {missing.map(({ label }) => label).join(", ")}.</p>
  {/if}
</fieldset>

<style>
  legend {
    margin-bottom: 5px;
    font-weight: 500;
  }
  div {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    margin-bottom: 5px;
    padding: 2px;
    border-radius: calc(var(--radius) + 2px);
    background: var(--chosen);
  }
  label {
    position: relative;
    display: grid;
    place-items: center;
    height: var(--target);
    border-radius: var(--radius);
    color: var(--soft);
    font-weight: 500;
    white-space: nowrap;
  }
  input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    border-radius: inherit;
    appearance: none;
    cursor: pointer;
  }
  label:has(:checked) {
    background: light-dark(var(--page), var(--edge));
    box-shadow: 0 1px 2px #0002;
    color: var(--ink);
  }
  label:has(:disabled) {
    opacity: 0.45;
  }
  input:disabled {
    cursor: not-allowed;
  }
</style>
