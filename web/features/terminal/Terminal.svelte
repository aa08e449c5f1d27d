<!-- @component The live pane, cut out of tmux's window and fitted to the panel. -->
<script lang="ts">
  import Maximize from "@lucide/svelte/icons/maximize-2";
  import Search from "@lucide/svelte/icons/search";
  import type { Terminal } from "@xterm/xterm";
  import { onMount } from "svelte";
  import type { LayoutFrame } from "../../../shared/model/frames.ts";
  import type { Session } from "../../../shared/model/session.ts";
  import { keyOf } from "../../app/route.svelte.ts";
  import type { Link } from "../../app/socket.ts";
  import Blank from "../../ui/Blank.svelte";
  import { phone, touch } from "../../ui/screen.ts";
  import Bar from "./Bar.svelte";
  import { gridFor, type Room, shrinkToFit } from "./fit.ts";
  import { dragging } from "./gesture.ts";
  import History from "./History.svelte";
  import { Stream } from "./stream.ts";
  import TouchInput from "./TouchInput.svelte";
  import { cellOf, FONT_SIZE, fontReady, isSearchKey, openXterm } from "./xterm.ts";

  /** An agent redraws everything on each resize, so a drag of the divider should cause one. */
  const RESIZE_MS = 150;
  const SIZED = { fit: "", follow: "· sized elsewhere", taken: "· sized by you" };

  interface Props {
    node: string;
    id: string;
    target: Session["tmux"];
    /** Set it to move the focus here. It is cleared once that is done. */
    focusWanted: boolean;
  }
  let { node, id, target, focusWanted = $bindable() }: Props = $props();
  let term = $state.raw<Terminal>();
  let stream: Stream | undefined;
  let layout = $state.raw<LayoutFrame>();
  let link = $state.raw<Link>({ state: "connecting" });
  let cell = $state.raw<Room>({ width: 0, height: 0 });
  let history = $state<"scroll" | "search">();
  let panel: HTMLElement;
  let host: HTMLElement;
  let tallest: Room = { width: 0, height: 0 };
  const pane = $derived(layout?.pane);

  /** A phone's keyboard takes height for a while. The grid stays as it is, and the panel scrolls. */
  function room(): Room {
    const { width, height } = panel.getBoundingClientRect();
    const held = touch.current && width === tallest.width;
    tallest = { width, height: held ? Math.max(height, tallest.height) : height };
    return tallest;
  }

  function fit(): void {
    if (!term) return;
    if (pane && layout?.sizing === "follow") shrinkToFit(term, pane, room());
    else term.options.fontSize = FONT_SIZE;
    cell = cellOf(term);
    requestAnimationFrame(showCursor);
  }

  function showCursor(): void {
    if (!term || !pane || !panel) return;
    // Agents draw a few lines of status under their input.
    panel.scrollTop = (term.buffer.active.cursorY - pane.top + 5) * cell.height - panel.clientHeight;
  }

  function historyKey(event: KeyboardEvent): boolean {
    if (isSearchKey(event)) history = "search";
    else if (event.key === "PageUp" && event.shiftKey) history = "scroll";
    else return false;
    return true;
  }

  function start(): () => void {
    const xterm = (term = openXterm(host, { scrollback: 0 }, historyKey));
    const opened = (stream = new Stream(
      xterm,
      { node, id },
      {
        fits: () => gridFor(xterm, room()),
        link: (next) => (link = next),
        layout: (frame) => {
          layout = frame;
          fit();
        },
      },
    ));
    let timer: ReturnType<typeof setTimeout>;
    const sizes = new ResizeObserver((changes) => {
      cell = cellOf(xterm);
      if (!changes.some((change) => change.target === panel)) return;
      clearTimeout(timer);
      timer = setTimeout(() => {
        opened.resize();
        fit();
      }, RESIZE_MS);
    });
    sizes.observe(panel, { box: "border-box" });
    sizes.observe(host.querySelector(".xterm-screen") ?? host);
    return () => {
      clearTimeout(timer);
      sizes.disconnect();
      opened.close();
      xterm.dispose();
      term = undefined;
    };
  }

  onMount(() => {
    let stop: (() => void) | undefined;
    let wanted = true;
    void fontReady().then(() => wanted && (stop = start()));
    return () => {
      wanted = false;
      stop?.();
    };
  });

  $effect(() => {
    if (!focusWanted || !term || !layout) return;
    focusWanted = false;
    toLive();
  });

  function toLive(): void {
    const typing = term?.element?.contains(document.activeElement);
    history = undefined;
    if (!touch.current || typing) term?.focus();
  }

  const wantsWheel = (): boolean => !["none", "x10", undefined].includes(term?.modes.mouseTrackingMode);

  function scrollBack(pixels: number): boolean {
    if (pixels >= 0 || panel.scrollTop > 0) return false;
    history = "scroll";
    return true;
  }

  function onwheelcapture(event: WheelEvent): void {
    const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY) || event.shiftKey;
    if (wantsWheel() && !sideways) return;
    // In the alternate screen xterm would send arrow keys, which walk through an agent's past prompts.
    event.stopPropagation();
    if (!sideways && !event.ctrlKey) scrollBack(event.deltaY);
  }

  function ondrag(deltaY: number, { clientX, clientY }: Touch): boolean {
    if (!wantsWheel() || panel.scrollHeight > panel.clientHeight) return scrollBack(deltaY);
    term?.element?.dispatchEvent(new WheelEvent("wheel", { deltaY, clientX, clientY, cancelable: true }));
    return true;
  }
</script>

<div class="terminal-panel">
  <Bar>
    <b>Terminal</b>
    {#if link.state === "ended"}
      <span class="line problem" role="status">{link.problem}</span>
    {:else if link.state === "away"}
      <span class="line waiting" role="status">{link.problem}</span>
    {:else if link.state !== "open"}
      <span class={["line", { waiting: layout }]} role="status">{layout ? "Reconnecting…" : "Connecting…"}</span>
    {:else}
      <span class="line" title="Pane {target.pane} of the tmux session {target.session}">
        {#if pane}{pane.cols}×{pane.rows}{/if}
        {#if pane && layout && !phone.current}{SIZED[layout.sizing]}{/if}
      </span>
      {#if layout?.sizing === "follow"}
        <button
          class="button quiet"
          title="Fit the tmux window to this panel until you leave. It changes at the desk too."
          onclick={() => stream?.take(true)}
        >
          Take over size
        </button>
      {:else if layout?.sizing === "taken"}
        <button class="button quiet" onclick={() => stream?.take(false)}>Give size back</button>
      {/if}
    {/if}
    <button
      class="button icon"
      disabled={link.state === "away"}
      aria-label="Search the terminal"
      title="Search"
      onclick={() => (history = "search")}
    >
      <Search />
    </button>
  </Bar>
  <!-- svelte-ignore a11y_no_static_element_interactions, a11y_click_events_have_key_events -->
  <div
    bind:this={panel}
    class={["room", { stale: link.state !== "open", fixed: layout?.sizing !== "follow" && !touch.current }]}
    {onwheelcapture}
    onclick={() => term?.focus()}
    {@attach dragging(ondrag)}
  >
    <div
      class="pane"
      style:width={pane ? `${pane.cols * cell.width}px` : "1px"}
      style:height={pane ? `${pane.rows * cell.height}px` : "1px"}
    >
      <div
        bind:this={host}
        class="grid"
        style:left="{-(pane?.left ?? 0) * cell.width}px"
        style:top="{-(pane?.top ?? 0) * cell.height}px"
      ></div>
    </div>
  </div>
  {#if touch.current}
    <TouchInput session={keyOf({ node, id })} term={pane ? term : undefined} {link} inert={history !== undefined} />
  {/if}
  {#if pane === null}
    <div class="cover">
      <Blank
        icon={Maximize}
        title="Another pane is zoomed"
        text="It covers this one at the desk. Take over the size to zoom this one instead, until you leave."
      />
    </div>
  {/if}
  {#if history && term}
    <History {node} {id} live={term} cols={pane?.cols ?? term.cols} searching={history === "search"} onclose={toLive} />
  {/if}
</div>

<style>
  .terminal-panel {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    isolation: isolate;
  }
  .waiting {
    color: var(--ask);
  }
  .room {
    flex: 1;
    min-height: 0;
    margin: 8px 4px 4px 12px;
    overflow: auto;
    overscroll-behavior: contain;
    isolation: isolate;
  }
  .fixed {
    overflow: hidden;
  }
  .stale {
    opacity: 0.55;
  }
  .pane {
    position: relative;
    overflow: clip;
  }
  .grid {
    position: absolute;
    width: max-content;
  }
  .terminal-panel :global(.xterm .xterm-viewport) {
    overflow: hidden;
    background: none;
  }
  .cover {
    position: absolute;
    inset: 48px 0 0;
    display: flex;
    background: var(--page);
  }
  @media (max-width: 719px) {
    .room {
      margin: 6px 2px 2px 6px;
    }
  }
</style>
