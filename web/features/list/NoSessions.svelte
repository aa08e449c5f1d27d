<!-- @component What a new user sees first. -->
<script lang="ts">
  import Layers from "@lucide/svelte/icons/layers";
  import Blank from "../../ui/Blank.svelte";
</script>

<Blank
  icon={Layers}
  title="No sessions yet"
  text="Run claude, codex, opencode or gemini in any tmux pane, and it appears here by itself."
>
  <a class="button primary" href="#/new">Start a session</a>
</Blank>
