<!-- @component The settings page. -->
<script lang="ts">
  import { onMount } from "svelte";
  import type { Device } from "../../../shared/api/hub.ts";
  import { hub } from "../../app/api.svelte.ts";
  import Loading from "../../ui/Loading.svelte";
  import PageHeader from "../../ui/PageHeader.svelte";
  import { Task } from "../../ui/task.svelte.ts";
  import Notifications from "../notify/Notifications.svelte";
  import Devices from "./Devices.svelte";
  import LoginLink from "./LoginLink.svelte";

  const task = new Task();
  let devices = $state.raw<Device[]>();
  const device = $derived(devices?.find(({ current }) => current));

  async function reload(): Promise<void> {
    devices = (await hub.listDevices()).devices.sort((a, b) => +b.current - +a.current || b.usedAt - a.usedAt);
  }

  onMount(() => void task.run(reload));
</script>

<!-- Coming back to this window is when a device may just have been added. -->
<svelte:window onfocus={() => reload().catch(() => {})} />

<PageHeader title="Settings" />
<div class="page">
  {#if device}
    <section>
      <h2>Notifications</h2>
      <p>Hear when a session needs you, unless you are looking at it.</p>
      <Notifications {device} {reload} />
    </section>
  {/if}
  {#if devices}
    <section>
      <h2>Signed-in devices</h2>
      <p>Each can run commands on your machines. Revoking one disconnects it at once.</p>
      <Devices {devices} {reload} />
    </section>
    <section>
      <h2>Add a device</h2>
      <p>A login link signs in one browser, once. Whoever opens it first gets in.</p>
      <LoginLink />
    </section>
  {:else if task.problem}
    <section>
      <p role="alert">{task.problem}</p>
      <button class="button" onclick={() => task.run(reload)}>Try again</button>
    </section>
  {:else}
    <section><Loading label="Loading settings" /></section>
  {/if}
</div>

<style>
  .page {
    padding: 0 24px 32px;
    overflow-y: auto;
  }
  section {
    max-width: 620px;
    margin: 36px auto 0;
  }
  h2 {
    font-size: var(--prose);
  }
  p {
    margin: 2px 0 14px;
    color: var(--dim);
  }
  @media (max-width: 719px) {
    .page {
      padding-inline: 16px;
    }
    section {
      margin-top: 24px;
    }
  }
</style>
