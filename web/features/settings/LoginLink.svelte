<!-- @component Makes a login link for another device. -->
<script lang="ts">
  import { address, hub } from "../../app/api.svelte.ts";
  import Copy from "../../ui/Copy.svelte";
  import { moment } from "../../ui/figures.ts";
  import { Task } from "../../ui/task.svelte.ts";
  import Qr from "./Qr.svelte";

  const task = new Task();
  const loopback = /^(localhost|127\.[\d.]+|\[::1\])$/;
  let link = $state<{ url: string; expiresAt: number }>();

  async function make(): Promise<void> {
    const { url, code, expiresAt } = await hub.loginLink();
    // The address that this browser came by works from elsewhere too, sub-path and all, unless it is loopback.
    link = { url: loopback.test(location.hostname) ? url : address(`/#/login/${code}`), expiresAt };
  }
</script>

<div class="maker">
  {#if link}
    {#if loopback.test(new URL(link.url).hostname)}
      <div class="loopback" role="note">
        <b>A phone cannot open this link.</b>
        <p>
          Its address, {new URL(link.url).hostname}, works only on the hub's own machine. For a QR code, start the hub
          with <code>--host</code> and its LAN or tailnet address, or serve it over HTTPS and give that address as
          <code>--public-url</code>. Then make another link.
        </p>
      </div>
    {:else}
      <Qr text={link.url} label="QR code of the login link" />
      <p>Scan it with the phone's camera, or copy the link.</p>
    {/if}
    <div class="link">
      <input
        class="field mono"
        readonly
        aria-label="Login link"
        value={link.url}
        onfocus={(event) => event.currentTarget.select()}
      />
      <Copy text={link.url} label="Copy link" />
    </div>
    <p class="hint">
      Valid until {moment(link.expiresAt)}.
    </p>
  {/if}
  {#if task.problem}<p class="problem" role="alert">{task.problem}</p>{/if}
  <button class="button" disabled={task.busy} onclick={() => task.run(make)}>
    {link ? "Make another link" : "Make a login link"}
  </button>
</div>

<style>
  .maker {
    display: grid;
    justify-items: start;
    gap: 8px;
  }
  .loopback {
    padding: 10px 14px;
    border-radius: 10px;
    background: var(--inset);
  }
  .loopback p {
    color: var(--soft);
  }
  b {
    font-weight: 600;
  }
  code {
    white-space: nowrap;
  }
  .link {
    display: flex;
    gap: 4px;
    width: 100%;
  }
</style>
