<!-- @component Tells the hub which session the user is looking at, follows a tapped notification, and clears old ones. -->
<script lang="ts">
  import { onMount } from "svelte";
  import type { ViewingFrame } from "../../../shared/api/hub.ts";
  import { routes } from "../../../shared/api/routes.ts";
  import { fleet } from "../../app/fleet.svelte.ts";
  import { router } from "../../app/route.svelte.ts";
  import { announce } from "../../app/socket.ts";

  /** A window keeps the focus when its user walks away. */
  const AWAY_MS = 2 * 60_000;

  // Absent over plain HTTP.
  const workers = navigator.serviceWorker as ServiceWorkerContainer | undefined;
  let present = $state(false);
  let timer: ReturnType<typeof setTimeout> | undefined;

  function look(): void {
    present = !document.hidden && document.hasFocus();
    clearTimeout(timer);
    timer = setTimeout(() => (present = false), AWAY_MS);
  }

  function report(session: ViewingFrame["session"]): void {
    announce(routes.hubSockets.events.path, JSON.stringify({ type: "viewing", session } satisfies ViewingFrame));
  }

  /** The hub cannot do this, since a push must show something. */
  async function clearSettled(): Promise<void> {
    for (const shown of (await (await workers?.getRegistration())?.getNotifications()) ?? []) {
      if (shown.data === `#/s/${shown.tag}` && fleet.sessions?.get(shown.tag)?.status !== "review") shown.close();
    }
  }

  onMount(() => {
    look();
    const follow = ({ data }: MessageEvent<{ link: string }>): void => router.go(data.link);
    workers?.addEventListener("message", follow);
    return () => {
      workers?.removeEventListener("message", follow);
      clearTimeout(timer);
      report(null);
    };
  });
  $effect(() => {
    const { route } = router;
    report(present && route.view === "session" ? { node: route.node, id: route.id } : null);
  });
  $effect(() => {
    const current = present && fleet.link.state === "open" && fleet.sessions;
    if (current && window.Notification?.permission === "granted") clearSettled().catch(() => {});
  });
</script>

<!-- The terminal keeps its keys from bubbling. -->
<svelte:window
  onfocus={look}
  onblur={look}
  onkeydowncapture={look}
  onpointerdowncapture={look}
  onpointermovecapture={look}
  onwheelcapture={look}
/>
<svelte:document onvisibilitychange={look} />
