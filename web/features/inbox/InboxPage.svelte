<!-- @component The home page: what needs the user now, and what was answered before. -->
<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import { fleet } from "../../app/fleet.svelte.ts";
  import { router } from "../../app/route.svelte.ts";
  import Loading from "../../ui/Loading.svelte";
  import { phone } from "../../ui/screen.ts";
  import NoSessions from "../list/NoSessions.svelte";
  import Answers from "./Answers.svelte";
  import Inbox from "./Inbox.svelte";

  const past = $derived(router.page.view === "answers");
</script>

<header>
  {#if phone.current}<a class="button icon back" href="#/" aria-label="All sessions"><ChevronLeft /></a>{/if}
  <h1>Inbox</h1>
  <nav aria-label="Inbox">
    <a class="button quiet" href={phone.current ? "#/inbox" : "#/"} aria-current={past ? undefined : "page"}>Waiting</a>
    <a class="button quiet" href="#/answers" aria-current={past ? "page" : undefined}>Answered</a>
  </nav>
</header>
{#if past}
  <Answers />
{:else if fleet.sessions?.size}
  <Inbox sessions={fleet.sessions} />
{:else if fleet.sessions}
  <NoSessions />
{:else if phone.current}
  <Loading label="Loading the inbox" />
{/if}

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    height: var(--bar);
    padding: 0 12px 0 24px;
    border-bottom: 1px solid var(--line);
  }
  .back {
    font-size: 19px;
  }
  h1 {
    flex: 1;
    font-size: calc(var(--prose) + 1px);
  }
  nav {
    display: flex;
    gap: 2px;
  }
  nav .button.quiet {
    padding: 0 12px;
  }
  @media (max-width: 719px) {
    header {
      padding: 0 10px 0 0;
    }
  }
</style>
