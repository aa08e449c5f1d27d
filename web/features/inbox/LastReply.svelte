<!-- @component What a finished turn ended on. It is fetched once it is on screen; until then, one line stands in. -->
<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronUp from "@lucide/svelte/icons/chevron-up";
  import { flushSync } from "svelte";
  import type { Session } from "../../../shared/model/session.ts";
  import { nodeApi } from "../../app/api.svelte.ts";
  import { fleet } from "../../app/fleet.svelte.ts";
  import Markdown from "../chat/Markdown.svelte";

  /** A few notices can follow the reply. */
  const ENTRIES = 5;
  /** An item that is only scrolled past costs no request. */
  const DWELL_MS = 80;
  /** About ten lines. A reply that is only a little longer is shown whole, as the button would take that room. */
  const CLAMP_PX = 240;
  const SLACK_PX = 72;

  const { session }: { session: Session } = $props();
  const version = $derived(`${session.changedAt} ${session.detail}`);
  let fetched = $state.raw<{ version: string; detail?: string; text?: string }>();
  let onScreen = $state(false);
  let expanded = $state(false);
  let height = $state(0);
  let element: HTMLElement;
  // A CLI's bookkeeping moves the transcript too, and must not make the reply blink.
  const text = $derived(fetched?.detail === session.detail ? fetched?.text : undefined);
  const long = $derived(height > CLAMP_PX + SLACK_PX);
  const clamped = $derived(long && !expanded);

  async function lastReply({ node, id: s }: Session): Promise<string | undefined> {
    const { entries } = await nodeApi(node).chat({ s, limit: ENTRIES });
    const last = entries.findLast(({ kind }) => kind === "assistant" || kind === "user");
    if (last?.kind !== "assistant") return undefined;
    return last.cut ? (await nodeApi(node).entry({ s, id: last.id })).entry.text : last.text;
  }

  $effect(() => {
    if (!onScreen || fetched?.version === version || fleet.link.state !== "open") return;
    const timer = setTimeout(() => {
      const asked = { version, detail: session.detail };
      // After a failure the one line stays, and a reconnect or the next scroll to it tries again.
      lastReply(session)
        .then((reply) => asked.version === version && (fetched = { ...asked, text: reply }))
        .catch(() => {});
    }, DWELL_MS);
    return () => clearTimeout(timer);
  });

  // A key brings an item into view while it is still one line high.
  $effect(() => {
    const item = element.parentElement;
    if (height && item === document.activeElement) item?.scrollIntoView({ block: "nearest" });
  });

  function watch(target: HTMLElement): () => void {
    const observer = new IntersectionObserver((sightings) => (onScreen = !!sightings.at(-1)?.isIntersecting));
    observer.observe(target);
    return () => observer.disconnect();
  }

  export function expand(): void {
    expanded = true;
  }

  function toggle(): void {
    flushSync(() => (expanded = !expanded));
    if (!expanded) element.parentElement?.scrollIntoView({ block: "nearest" });
  }

  /** Tab can reach a link below the cut. */
  function onfocusin({ target }: FocusEvent): void {
    if (target instanceof Element && target.matches(":focus-visible")) expand();
  }
</script>

<div bind:this={element} class="reply" {@attach watch}>
  {#if text}
    <div class={{ clamped }} style:max-height={clamped ? `${CLAMP_PX}px` : undefined} {onfocusin}>
      <div bind:offsetHeight={height}><Markdown {text} /></div>
    </div>
    {#if long}
      <button class="button quiet" aria-expanded={expanded} onclick={toggle}>
        {#if expanded}Show less<ChevronUp />{:else}Show more<ChevronDown />{/if}
      </button>
    {/if}
  {:else}
    <p>{session.detail}</p>
  {/if}
</div>

<style>
  p {
    font-size: var(--prose);
    line-height: 1.6;
    overflow-wrap: anywhere;
  }
  .clamped {
    overflow: clip;
    mask-image: linear-gradient(to top, transparent, black 56px);
  }
  .button {
    margin: 2px 0 -4px -8px;
    padding: 0 8px;
    font-size: var(--small);
  }
  /* The card's own heading is the session's name. */
  .reply :global(.prose :is(h1, h2)) {
    font-size: 1em;
  }
</style>
