<!-- @component An agent's text, with code that can be copied and is coloured once it comes into view. -->
<script lang="ts">
  import { mount, unmount } from "svelte";
  import Copy from "../../ui/Copy.svelte";
  import "./prose.css";
  import { render } from "./sanitise.ts";

  const props: { text: string; dim?: boolean } = $props();
  // An entry is replaced by an equal one on a reconnect, which must not redraw it under the user's selection.
  const text = $derived(props.text);

  function colourWhenSeen(code: HTMLElement): IntersectionObserver {
    const watch = new IntersectionObserver((sightings) => {
      const language = /language-(\S+)/.exec(code.className)?.[1];
      if (!language || !sightings.some(({ isIntersecting }) => isIntersecting)) return;
      watch.disconnect();
      // Without its colours, the code is still all there.
      import("./highlight.ts").then(({ highlight }) => highlight(code, language)).catch(() => {});
    });
    watch.observe(code);
    return watch;
  }

  function draw(element: HTMLElement): () => void {
    element.replaceChildren(render(text));
    const undo = [...element.querySelectorAll<HTMLElement>("pre > code")].map((code) => {
      const target = code.parentElement ?? element;
      const button = mount(Copy, { target, props: { text: code.textContent.trimEnd(), label: "Copy code" } });
      const watch = colourWhenSeen(code);
      return () => {
        watch.disconnect();
        void unmount(button);
      };
    });
    return () => undo.forEach((each) => each());
  }
</script>

<div class={["prose", { dim: props.dim }]} {@attach draw}></div>
