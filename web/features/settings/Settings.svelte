<!-- @component The settings page. -->
<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import { phone } from "../../ui/screen.ts";
  import Devices from "./Devices.svelte";
  import LoginLink from "./LoginLink.svelte";
</script>

<header>
  {#if phone.current}<a class="button icon" href="#/" aria-label="All sessions"><ChevronLeft /></a>{/if}
  <h1>Settings</h1>
</header>
<div class="page">
  <section>
    <h2>Signed-in devices</h2>
    <p>Each can run commands on your machines. Revoking one disconnects it at once.</p>
    <Devices />
  </section>
  <section>
    <h2>Add a device</h2>
    <p>A login link signs in one browser, once. Whoever opens it first gets in.</p>
    <LoginLink />
  </section>
</div>

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    height: var(--bar);
    padding: 0 24px;
    border-bottom: 1px solid var(--line);
  }
  header a {
    font-size: 19px;
  }
  h1 {
    font-size: calc(var(--prose) + 1px);
  }
  .page {
    padding: 0 24px 32px;
    overflow-y: auto;
  }
  section {
    max-width: 620px;
    margin: 36px auto 0;
  }
  h2 {
    font-size: var(--prose);
  }
  p {
    margin: 2px 0 14px;
    color: var(--dim);
  }
  @media (max-width: 719px) {
    header {
      padding: 0;
    }
    .page {
      padding-inline: 16px;
    }
    section {
      margin-top: 24px;
    }
  }
</style>
