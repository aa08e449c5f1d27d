/** This browser's side of push: what stands in its way, and its subscription. */
import type { Subscription } from "../../../shared/api/hub.ts";

export type Obstacle = "http" | "home-screen" | "unsupported" | "denied";

/** A browser that cannot reach its push service may never answer. */
const SUBSCRIBE_MS = 20_000;

export function obstacle(): Obstacle | undefined {
  if (!window.isSecureContext) return "http";
  if ("serviceWorker" in navigator && "PushManager" in window && "Notification" in window)
    return Notification.permission === "denied" ? "denied" : undefined;
  // An iPad calls itself a Mac.
  const ios = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0;
  return ios && !matchMedia("(display-mode: standalone)").matches ? "home-screen" : "unsupported";
}

/** The active worker of this hub. One that `ready` names could be that of another application above a sub-path. */
async function register(): Promise<ServiceWorkerRegistration> {
  const registration = await navigator.serviceWorker.register("./sw.js");
  const worker = registration.installing ?? registration.waiting;
  while (worker && !registration.active && worker.state !== "redundant")
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  return registration;
}

export async function isSubscribed(): Promise<boolean> {
  return (await (await register()).pushManager.getSubscription()) !== null;
}

export async function unsubscribe(): Promise<void> {
  await (await (await register()).pushManager.getSubscription())?.unsubscribe();
}

export async function subscribe(applicationServerKey: string): Promise<Subscription> {
  // One that is left over may be dead, or tied to another key.
  await unsubscribe();
  const { pushManager } = await register();
  const subscription = await Promise.race([
    pushManager.subscribe({ userVisibleOnly: true, applicationServerKey }).catch(() => undefined),
    new Promise<void>((resolve) => setTimeout(resolve, SUBSCRIBE_MS)),
  ]);
  if (subscription) return subscription.toJSON() as Subscription;
  throw new Error(
    "This browser could not subscribe with its push service. It may be offline, in a private window, or have push messaging switched off in its settings.",
  );
}
