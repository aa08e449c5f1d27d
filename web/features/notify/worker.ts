/**
 * The service worker: shows each push, and opens its view on a tap.
 * It handles no fetch and keeps no cache, so the dashboard always comes from the hub.
 * It imports only types, since Firefox and older Safari take no module as a worker.
 */
/// <reference lib="webworker" />
import type { Notice } from "../../../shared/api/hub.ts";

declare const self: ServiceWorkerGlobalScope;

const UNREADABLE: Notice = { title: "tmuster", body: "A session may need you.", tag: "unreadable", link: "#/" };

function read({ data }: PushEvent): Notice {
  try {
    return { ...UNREADABLE, ...(data?.json() as Notice) };
  } catch {
    return UNREADABLE;
  }
}

async function open(link: string): Promise<void> {
  const { scope } = self.registration;
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  // Under a sub-path, the origin's other windows belong to other applications.
  const dashboards = windows.filter(({ url }) => new URL(".", url).href === scope);
  const dashboard = dashboards.find(({ url }) => url.endsWith(link)) ?? dashboards[0];
  // A message keeps the page, and whatever is typed in it.
  dashboard?.postMessage({ link });
  await (dashboard?.focus() ?? self.clients.openWindow(scope + link));
}

self.addEventListener("install", () => void self.skipWaiting());

// Safari takes the permission away after a push that shows nothing, so only the hub may withhold one.
self.addEventListener("push", (event) => {
  const { title, body, tag, link } = read(event);
  const options = { body, tag, renotify: true, data: link, icon: "./icon-192.png", badge: "./badge.png" };
  event.waitUntil(self.registration.showNotification(title, options));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data as string));
});
