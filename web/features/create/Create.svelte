<!-- @component The form that starts a session. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { SvelteMap } from "svelte/reactivity";
  import { messageOf } from "../../../shared/api/error.ts";
  import type { Preset } from "../../../shared/model/launch.ts";
  import { OWN_NODE } from "../../../shared/model/limits.ts";
  import { nodeApi } from "../../app/api.svelte.ts";
  import { fleet } from "../../app/fleet.svelte.ts";
  import { linkTo, router } from "../../app/route.svelte.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import { composing } from "../../ui/keyboard.ts";
  import { recall, remember } from "../../ui/storage.ts";
  import { Task } from "../../ui/task.svelte.ts";
  import AgentOptions from "./AgentOptions.svelte";
  import FolderPicker from "./FolderPicker.svelte";
  import { blankOptions, type Form, launchOf } from "./form.ts";
  import Programs from "./Programs.svelte";

  /** Typing a path should not ask about each of its prefixes. */
  const TYPING_MS = 200;

  const task = new Task();
  // The permission mode is never carried over: a wide one must be chosen each time.
  const form = $state<Form>({
    node: OWN_NODE,
    cwd: "~",
    program: "claude",
    command: "",
    prompt: "",
    ...recall<Partial<Form>>("new-session", {}),
    name: "",
    options: blankOptions(),
  });
  /** The folder that was last chosen on each other machine. */
  const folders = new SvelteMap(recall<[string, string][]>("new-session-folders", []));
  const api = $derived(nodeApi(form.node));
  const known = $derived(fleet.nodes.length > 0);
  const away = $derived(known && !isConnected(form.node));
  let presets = $state.raw<Preset[]>();
  let askedFor = $state("");
  let presetsProblem = $state("");
  const preset = $derived(presets?.find(({ id }) => id === form.program));
  const isAgent = $derived(form.program !== "command" && form.program !== "shell");

  function isConnected(node: string): boolean {
    return fleet.nodes.some(({ name, state }) => name === node && state === "connected");
  }

  function moveTo(node: string): void {
    if (node === form.node) return;
    remember("new-session-folders", [...folders.set(form.node, form.cwd)]);
    const options = { ...blankOptions(), systemPrompt: form.options.systemPrompt };
    Object.assign(form, { node, cwd: folders.get(node) ?? "~", options });
    [presets, presetsProblem, task.problem] = [undefined, "", ""];
  }

  // Only as the form opens. A machine that goes away later stays chosen, so that nothing starts on another unasked.
  $effect.pre(() => {
    if (known) untrack(() => away && moveTo(OWN_NODE));
  });

  async function loadPresets(cwd: string, current: () => boolean): Promise<void> {
    try {
      const reply = await api.presets({ cwd });
      if (!current()) return;
      [presets, askedFor, presetsProblem] = [reply.presets, cwd, ""];
    } catch (error) {
      if (!current()) return;
      // A folder that is not there yet says nothing about what is installed.
      if (!presets && cwd !== "~") return loadPresets("~", current);
      if (!presets) presetsProblem = messageOf(error);
    }
    if (preset?.path === null) form.program = presets?.find(({ path }) => path)?.id ?? "command";
  }

  $effect(() => {
    if (away) return;
    void api;
    const cwd = form.cwd.trim() || "~";
    let current = true;
    const timer = setTimeout(() => loadPresets(cwd, () => current), untrack(() => presets) ? TYPING_MS : 0);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  });

  $effect(() => {
    const { node, cwd, program, command, prompt } = form;
    remember("new-session", { node, cwd, program, command, prompt });
  });

  async function start(): Promise<void> {
    const session = await api.launch(launchOf(form, preset?.lacks));
    remember("new-session", { node: form.node, cwd: form.cwd, program: form.program, command: form.command });
    fleet.expect(session);
    if (router.route.view === "new") router.replace(linkTo(session));
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === "Enter" && (event.metaKey || event.ctrlKey) && !composing(event)) void task.run(start);
  }

  const onclose = (): void => router.replace(router.pageHash);
</script>

<svelte:window {onkeydown} />

<Dialog title="New session" large {onclose} onsubmit={() => task.run(start)}>
  {#if fleet.nodes.length > 1 || away}
    <label class="labelled">
      Machine
      <select class="field" bind:value={() => form.node, moveTo}>
        {#each fleet.nodes as { name, state, access } (name)}
          <option value={name} disabled={state !== "connected"}>
            {name}{state !== "connected" ? ` (${state})` : access === "own" ? " (the hub's machine)" : ""}
          </option>
        {/each}
      </select>
    </label>
    {#if away}<p class="problem" role="alert">
        {form.node} is not connected. Wait for it, or choose another machine.
      </p>{/if}
  {/if}
  {#key form.node}<FolderPicker {api} bind:path={form.cwd} />{/key}
  <Programs
    {presets}
    bind:program={form.program}
    onchange={() => (form.options = { ...blankOptions(), systemPrompt: form.options.systemPrompt })}
  />
  {#if presetsProblem}<p class="problem" role="alert">{presetsProblem}</p>{/if}
  {#if form.program === "command"}
    <label class="labelled">
      Command line
      <input
        class="field mono"
        bind:value={form.command}
        required
        placeholder="npm run dev"
        autocapitalize="off"
        spellcheck="false"
      />
    </label>
  {/if}
  <label class="labelled">
    Name
    <input
      class="field"
      bind:value={form.name}
      placeholder="Optional: the folder's name"
      autocapitalize="off"
      spellcheck="false"
    />
  </label>
  {#if isAgent}
    <label class="labelled">
      First prompt
      <textarea class="field" rows="3" bind:value={form.prompt} placeholder="Optional: sent once the agent is ready"
      ></textarea>
    </label>
    {#if preset}
      <AgentOptions {preset} current={askedFor === (form.cwd.trim() || "~")} bind:options={form.options} />
    {/if}
  {/if}
  {#snippet actions()}
    {#if task.problem}<p class="problem refusal" role="alert">{task.problem}</p>{/if}
    <button type="button" class="button" onclick={onclose}>Cancel</button>
    <button class="button primary" disabled={task.busy || away}>{task.busy ? "Starting…" : "Start session"}</button>
  {/snippet}
</Dialog>

<style>
  .refusal {
    flex: 1 1 280px;
  }
</style>
