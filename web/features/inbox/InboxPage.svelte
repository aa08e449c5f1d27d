<!-- @component The home page: what needs the user now, and what was answered before. -->
<script lang="ts">
  import { fleet } from "../../app/fleet.svelte.ts";
  import { router } from "../../app/route.svelte.ts";
  import Loading from "../../ui/Loading.svelte";
  import PageHeader from "../../ui/PageHeader.svelte";
  import { phone } from "../../ui/screen.ts";
  import NoSessions from "../list/NoSessions.svelte";
  import Restore from "../restore/Restore.svelte";
  import Answers from "./Answers.svelte";
  import Inbox from "./Inbox.svelte";

  const past = $derived(router.page.view === "answers");
</script>

<PageHeader title="Inbox">
  <nav aria-label="Inbox">
    <a class="button quiet" href={phone.current ? "#/inbox" : "#/"} aria-current={past ? undefined : "page"}>Waiting</a>
    <a class="button quiet" href="#/answers" aria-current={past ? "page" : undefined}>Answered</a>
  </nav>
</PageHeader>
{#if !past}<Restore />{/if}
{#if past}
  <Answers />
{:else if fleet.sessions?.size}
  <Inbox sessions={fleet.sessions} />
{:else if fleet.sessions}
  <NoSessions />
{:else if phone.current}
  <Loading label="Loading the inbox" />
{/if}
