<!-- @component The signed-in browsers, each with a way to sign it out. -->
<script lang="ts">
  import Bell from "@lucide/svelte/icons/bell";
  import MonitorSmartphone from "@lucide/svelte/icons/monitor-smartphone";
  import type { Device } from "../../../shared/api/hub.ts";
  import { access, hub } from "../../app/api.svelte.ts";
  import { moment } from "../../ui/figures.ts";
  import { Task } from "../../ui/task.svelte.ts";

  const { devices, reload }: { devices: Device[]; reload: () => Promise<void> } = $props();
  const task = new Task();

  async function signOut({ id, current }: Device): Promise<void> {
    if (current) {
      await hub.logout();
      access.signedOut = true;
    } else {
      await hub.revokeDevice({ id });
      await reload();
    }
  }
</script>

<ul aria-label="Signed-in devices">
  {#each devices as device (device.id)}
    <li>
      <MonitorSmartphone />
      <div>
        <p class="name">
          <span class="line">{device.label}</span>{#if device.push.on}<Bell
              role="img"
              aria-label="Notifications on"
            />{/if}
        </p>
        <p class="hint">
          {device.current ? "This device" : `Used ${moment(device.usedAt)}`} · added {moment(device.createdAt)}
        </p>
      </div>
      <button class="button" disabled={task.busy} onclick={() => task.run(() => signOut(device))}>
        {device.current ? "Sign out" : "Revoke"}
      </button>
      {#if device.push.failure && !device.current}
        <p class="hint problem">Push failed {moment(device.push.failure.at)}: {device.push.failure.message}</p>
      {/if}
    </li>
  {/each}
</ul>
{#if task.problem}<p class="problem" role="alert">{task.problem}</p>{/if}

<style>
  ul {
    border: 1px solid var(--line);
    border-radius: 10px;
  }
  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    gap: 4px 12px;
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
    font-weight: 500;
  }
  .name {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .name :global(svg) {
    color: var(--dim);
    font-size: 0.85em;
  }
  li .problem {
    grid-column: 2 / -1;
  }
  ul + .problem {
    margin-top: 8px;
  }
</style>
