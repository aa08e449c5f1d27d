<!-- @component The signed-in browsers, each with a way to sign it out. -->
<script lang="ts">
  import MonitorSmartphone from "@lucide/svelte/icons/monitor-smartphone";
  import { onMount } from "svelte";
  import type { Device } from "../../../shared/api/hub.ts";
  import { access, hub } from "../../app/api.svelte.ts";
  import { moment } from "../../ui/figures.ts";
  import Loading from "../../ui/Loading.svelte";
  import { Task } from "../../ui/task.svelte.ts";

  const task = new Task();
  let devices = $state.raw<Device[]>();

  async function load(): Promise<void> {
    devices = (await hub.listDevices()).devices.sort((a, b) => +b.current - +a.current || b.usedAt - a.usedAt);
  }

  async function signOut({ id, current }: Device): Promise<void> {
    if (current) {
      await hub.logout();
      access.signedOut = true;
    } else {
      await hub.revokeDevice({ id });
      await load();
    }
  }

  onMount(() => void task.run(load));
</script>

<!-- Coming back to this window is when a device may just have been added. -->
<svelte:window onfocus={() => load().catch(() => {})} />

{#if devices}
  <ul aria-label="Signed-in devices">
    {#each devices as device (device.id)}
      <li>
        <MonitorSmartphone />
        <div>
          <p class="line">{device.label}</p>
          <p class="hint">
            {device.current ? "This device" : `Used ${moment(device.usedAt)}`} · added {moment(device.createdAt)}
          </p>
        </div>
        <button class="button" disabled={task.busy} onclick={() => task.run(() => signOut(device))}>
          {device.current ? "Sign out" : "Revoke"}
        </button>
      </li>
    {/each}
  </ul>
{:else if task.problem}
  <button class="button" onclick={() => task.run(load)}>Try again</button>
{:else}
  <Loading label="Loading devices" />
{/if}
{#if task.problem}<p class="problem" role="alert">{task.problem}</p>{/if}

<style>
  ul {
    border: 1px solid var(--line);
    border-radius: 10px;
  }
  li {
    display: flex;
    align-items: center;
    gap: 12px;
    padding: 10px 12px 10px 14px;
  }
  li + li {
    border-top: 1px solid var(--line);
  }
  li > :global(svg) {
    color: var(--dim);
    font-size: 15px;
  }
  div {
    flex: 1;
    min-width: 0;
    font-weight: 500;
  }
  .problem {
    margin-top: 8px;
  }
</style>
