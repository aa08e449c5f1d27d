<!-- @component Signs this browser in with a login link or the auth token. -->
<script lang="ts">
  import { access, hub } from "../../app/api.svelte.ts";
  import { invitation } from "../../app/invitation.svelte.ts";
  import Logo from "../../ui/Logo.svelte";
  import { Task } from "../../ui/task.svelte.ts";

  const { linkProblem }: { linkProblem: string } = $props();
  const task = new Task();
  let pasted = $state("");
  const problem = $derived(task.problem || (pasted ? "" : linkProblem));

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void task.run(async () => {
      await hub.login({ secret: /#\/login\/([^\s/]+)/.exec(pasted)?.[1] ?? pasted });
      access.signedOut = false;
    });
  }
</script>

<main>
  <form {onsubmit}>
    <Logo />
    <h1>{invitation.code ? "Sign in to add the node" : "Sign in"}</h1>
    <p>
      Run <code>tmuster login</code> on the hub's machine (in a clone, <code>npx tmuster login</code>) to print a new
      link. Open it, or paste it here.
    </p>
    <label for="secret">Login link or auth token</label>
    <input
      id="secret"
      class="field"
      type="password"
      autocomplete="current-password"
      required
      bind:value={pasted}
      {@attach (field) => field.focus()}
    />
    {#if problem}<p class="problem" role="alert">{problem.replaceAll("`", "")}</p>{/if}
    <button class="button primary" disabled={task.busy}>Sign in</button>
  </form>
</main>

<style>
  main {
    display: grid;
    place-items: center;
    height: 100%;
    padding: 24px 24px 12vh;
    overflow-y: auto;
    --target: 44px;
  }
  form {
    display: grid;
    gap: 8px;
    width: min(340px, 100%);
    font-size: var(--prose);
  }
  h1 {
    margin-top: 24px;
    font-size: 24px;
    letter-spacing: -0.02em;
  }
  p:not(.problem) {
    color: var(--soft);
    line-height: 1.6;
  }
  code {
    padding: 2px 5px;
    border-radius: 5px;
    background: var(--inset);
    color: var(--ink);
    white-space: nowrap;
  }
  label {
    margin-top: 14px;
    font-size: var(--body);
    font-weight: 500;
  }
  button {
    margin-top: 4px;
  }
</style>
