<!-- @component This device's notifications: on or off, of what, and a test. -->
<script lang="ts">
  import Bell from "@lucide/svelte/icons/bell";
  import BellOff from "@lucide/svelte/icons/bell-off";
  import { onMount } from "svelte";
  import type { Choice, Device } from "../../../shared/api/hub.ts";
  import { hub } from "../../app/api.svelte.ts";
  import { moment } from "../../ui/figures.ts";
  import { Task } from "../../ui/task.svelte.ts";
  import * as browser from "./browser.ts";
  import Obstacle from "./Obstacle.svelte";

  const { device, reload }: { device: Device; reload: () => Promise<void> } = $props();
  const CHOICES: [Choice, string, string][] = [
    ["prompt", "Prompts", "Approvals and questions, with one reminder"],
    ["done", "Finished turns", "The agent has replied"],
    ["error", "Errors and limits", "A turn failed, or usage ran out"],
    ["exited", "Exits", "The agent's process has ended"],
  ];
  const task = new Task();
  let obstacle = $state(browser.obstacle());
  /** The browser can drop its subscription without the hub hearing of it. */
  let subscribed = $state(true);
  let tested = $state(false);
  let choices = $derived(device.push.choices);
  let saved: Promise<unknown> = Promise.resolve();
  const on = $derived(device.push.on && subscribed);
  const failure = $derived(device.push.failure);

  async function check(): Promise<void> {
    obstacle = browser.obstacle();
    if (!obstacle && !task.busy) subscribed = await browser.isSubscribed().catch(() => false);
  }

  async function turnOn(): Promise<void> {
    // Safari asks only if this is the first thing that the tap does.
    const permission = await Notification.requestPermission();
    obstacle = browser.obstacle();
    if (permission === "default") throw new Error("The browser asked for your permission, and got no answer.");
    if (permission === "denied") return;
    await hub.subscribe(await browser.subscribe((await hub.pushKey()).key));
    subscribed = true;
  }

  async function turnOff(): Promise<void> {
    await hub.unsubscribe();
    // The hub has forgotten it, so one that stays in the browser gets nothing.
    browser.unsubscribe().catch(() => {});
  }

  async function test(): Promise<void> {
    await hub.testPush({ id: device.id });
    tested = true;
  }

  function act(action: () => Promise<void>): void {
    tested = false;
    void task.run(() => action().finally(reload));
  }

  /** In order, so that the last of several quick ticks is the one that stays. */
  function choose(choice: Choice, wanted: boolean): void {
    const chosen = (choices = wanted ? [...choices, choice] : choices.filter((other) => other !== choice));
    task.problem = "";
    saved = saved
      .then(() => hub.choosePushes({ choices: chosen }))
      .catch(() => {
        choices = wanted ? choices.filter((other) => other !== choice) : [...choices, choice];
        task.problem = "The hub did not take that choice. Try again.";
      });
  }

  onMount(() => void check());
</script>

<!-- Coming back from the browser's settings is when the permission may have changed. -->
<svelte:window onfocus={check} />

{#if obstacle}
  <Obstacle {obstacle} />
{:else}
  <div class="card">
    <div class="state">
      {#if on}<Bell />{:else}<BellOff />{/if}
      <p>{on ? "On" : "Off"} for this device</p>
      <button class={["button", { primary: !on }]} disabled={task.busy} onclick={() => act(on ? turnOff : turnOn)}>
        {on ? "Turn off" : "Turn on"}
      </button>
    </div>
    {#if on}
      <fieldset>
        <legend class="unseen">Notify me of</legend>
        {#each CHOICES as [choice, label, hint] (choice)}
          <label>
            <input
              type="checkbox"
              checked={choices.includes(choice)}
              onchange={({ currentTarget }) => choose(choice, currentTarget.checked)}
            />
            {label}
            <span class="hint">{hint}</span>
          </label>
        {/each}
      </fieldset>
      <div class="test">
        <button class="button" disabled={task.busy} onclick={() => act(test)}>Send a test</button>
        <p class="hint" role="status">{tested ? "Sent. If nothing shows, check Do Not Disturb." : ""}</p>
      </div>
    {/if}
  </div>
  {#if task.problem}
    <p class="problem" role="alert">{task.problem}</p>
  {:else if failure}
    <p class="problem">Failed {moment(failure.at)}: {failure.message}</p>
  {/if}
{/if}

<style>
  .card {
    border: 1px solid var(--line);
    border-radius: 10px;
  }
  .state,
  .test {
    display: flex;
    align-items: center;
    gap: 12px;
    padding: 10px 12px 10px 14px;
  }
  .state > :global(svg) {
    color: var(--dim);
    font-size: 15px;
  }
  .state p {
    flex: 1;
    font-weight: 500;
  }
  fieldset {
    padding-block: 6px;
    border-block: 1px solid var(--line);
  }
  label {
    display: grid;
    grid-template-columns: 18px 1fr;
    align-items: center;
    column-gap: 12px;
    padding: 6px 14px;
    font-weight: 500;
    cursor: pointer;
  }
  input {
    grid-row: span 2;
    justify-self: center;
    width: 1.2em;
    height: 1.2em;
    margin: 0;
    accent-color: var(--ink);
    outline-offset: 2px;
  }
  .problem {
    margin-top: 8px;
  }
</style>
