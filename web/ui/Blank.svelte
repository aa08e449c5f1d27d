<!-- @component Fills a surface that has nothing to show, and says why. -->
<script lang="ts">
  import type { Component, Snippet } from "svelte";

  interface Props {
    icon?: Component;
    title: string;
    text?: string;
    children?: Snippet;
  }
  const { icon: Icon, title, text, children }: Props = $props();
</script>

<div class="blank">
  {#if Icon}<span class="icon"><Icon /></span>{/if}
  <h2>{title}</h2>
  {#if text}<p>{text}</p>{/if}
  {#if children}<div class="more">{@render children()}</div>{/if}
</div>

<style>
  .blank {
    display: flex;
    flex: 1;
    flex-direction: column;
    align-items: center;
    justify-content: center;
    gap: 4px;
    padding: 32px 24px;
    text-align: center;
  }
  .icon {
    display: grid;
    place-items: center;
    width: 44px;
    height: 44px;
    margin-bottom: 10px;
    border-radius: 12px;
    background: var(--hover);
    color: var(--dim);
    font-size: 17px;
  }
  h2 {
    font-size: var(--prose);
  }
  p {
    max-width: 340px;
    color: var(--dim);
    overflow-wrap: anywhere;
    text-wrap: balance;
  }
  .more {
    display: grid;
    justify-items: center;
    gap: 12px;
    max-width: 100%;
    margin-top: 12px;
  }
</style>
