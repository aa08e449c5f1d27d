<!-- @component Says why this browser cannot get notifications, and what to do about it. -->
<script lang="ts">
  import BellOff from "@lucide/svelte/icons/bell-off";
  import Copy from "../../ui/Copy.svelte";
  import type { Obstacle } from "./browser.ts";

  const { obstacle }: { obstacle: Obstacle } = $props();
  const TITLES: Record<Obstacle, string> = {
    http: "Notifications need HTTPS",
    "home-screen": "Add tmuster to the Home Screen first",
    denied: "Notifications are blocked for this site",
    unsupported: "This browser has no Web Push",
  };
</script>

{#snippet command(line: string)}
  <div class="command"><code>{line}</code><Copy text={line} label="Copy" /></div>
{/snippet}

<div class="obstacle" role="note">
  <h3><BellOff />{TITLES[obstacle]}</h3>
  {#if obstacle === "http"}
    <p>This page came over plain HTTP, where browsers allow no push. To get HTTPS:</p>
    <ol>
      <li>
        On the hub's machine, put it behind Tailscale, or any reverse proxy with a certificate.
        {@render command(`tailscale serve --bg ${location.port || 8080}`)}
      </li>
      <li>
        Restart the hub with its new address added.
        {@render command("--public-url https://ADDRESS")}
      </li>
      <li>Open that address here, and sign in.</li>
    </ol>
  {:else if obstacle === "home-screen"}
    <p>On an iPhone or iPad, only an installed app gets notifications.</p>
    <ol>
      <li>Make a login link below, and copy it. The app does not share this browser's sign-in.</li>
      <li>Tap Share, then Add to Home Screen.</li>
      <li>Open the app, paste the link, and turn notifications on in its Settings.</li>
    </ol>
  {:else if obstacle === "denied"}
    <p>
      Allow them in the browser's settings for this site or, for an installed app, in the system's notification
      settings. Then come back here. A private window always blocks them.
    </p>
  {:else}
    <p>Use a current Chrome, Edge, Firefox or Safari, outside a private window. iOS needs 16.4 or newer.</p>
  {/if}
</div>

<style>
  .obstacle {
    display: grid;
    gap: 6px;
    padding: 14px;
    border: 1px solid var(--line);
    border-radius: 10px;
  }
  h3 {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  p,
  ol {
    color: var(--soft);
  }
  ol {
    display: grid;
    gap: 8px;
    margin-top: 2px;
    padding-left: 23px;
  }
  .command {
    display: flex;
    align-items: center;
    justify-content: space-between;
    margin-top: 6px;
    padding-left: 10px;
    border-radius: var(--radius);
    background: var(--inset);
    color: var(--ink);
  }
  code {
    padding-block: 6px;
    overflow-wrap: anywhere;
  }
</style>
