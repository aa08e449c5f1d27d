<!-- @component A state that waits for the user, with the ways out of it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Mark, { type Tone } from "../../ui/Mark.svelte";

  interface Props {
    tone: Tone;
    title: string;
    text?: string;
    problem?: string;
    children: Snippet;
  }
  const { tone, title, text, problem, children }: Props = $props();
</script>

<div class="card {tone}" role="group" aria-label={title}>
  <h2><Mark {tone} />{title}</h2>
  {#if text}<p class="text">{text}</p>{/if}
  {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
  <div class="actions">{@render children()}</div>
</div>

<style>
  .card {
    display: grid;
    gap: 4px;
    padding: 12px 14px 14px;
    border: 1px solid var(--line);
    border-radius: 12px;
    background: var(--inset);
  }
  .ask {
    border-color: color-mix(in srgb, var(--ask-mark) 40%, transparent);
    background: var(--ask-wash);
  }
  h2 {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  .ask h2 {
    color: var(--ask);
  }
  .text {
    overflow-wrap: anywhere;
  }
  .actions {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
    margin-top: 6px;
  }
</style>
