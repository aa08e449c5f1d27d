<!-- @component Chooses between the sign-in page and the dashboard, and redeems a login link. -->
<script lang="ts">
  import { messageOf } from "../../shared/api/error.ts";
  import SignIn from "../features/auth/SignIn.svelte";
  import Attention from "../features/notify/Attention.svelte";
  import { access, hub } from "./api.svelte.ts";
  import { invitation } from "./invitation.svelte.ts";
  import { router } from "./route.svelte.ts";
  import Shell from "./Shell.svelte";

  let redeeming = $state(false);
  let linkProblem = $state("");

  async function redeem(secret: string): Promise<void> {
    redeeming = true;
    router.replace(invitation.code ? "#/nodes" : router.pageHash);
    try {
      await hub.login({ secret });
      linkProblem = "";
    } catch (error) {
      // This browser may be signed in already. If it is, a used link is no news.
      linkProblem = await hub.listNodes().then(
        () => "",
        () => messageOf(error),
      );
    }
    access.signedOut = linkProblem !== "";
    redeeming = false;
  }

  $effect(() => {
    if (router.route.view === "login") void redeem(router.route.code);
  });
  $effect(() => {
    if (!access.signedOut) linkProblem = "";
  });
</script>

{#if redeeming || router.route.view === "login"}
  <p class="unseen" role="status">Signing in</p>
{:else if access.signedOut}
  <SignIn {linkProblem} />
{:else}
  <Shell />
  <Attention />
{/if}
