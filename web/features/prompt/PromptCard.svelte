<!-- @component A prompt, answered in place. Every answer names the showing that was on screen. -->
<script lang="ts">
  import SquareTerminal from "@lucide/svelte/icons/square-terminal";
  import { flushSync } from "svelte";
  import { ApiError } from "../../../shared/api/error.ts";
  import type { Key, Option, Prompt } from "../../../shared/model/prompt.ts";
  import type { Session } from "../../../shared/model/session.ts";
  import { nodeApi } from "../../app/api.svelte.ts";
  import { composing } from "../../ui/keyboard.ts";
  import Mark from "../../ui/Mark.svelte";
  import { Task } from "../../ui/task.svelte.ts";
  import { toast } from "../../ui/toast.svelte.ts";
  import { Aim } from "./aim.svelte.ts";
  import KeyPad from "./KeyPad.svelte";
  import Options from "./Options.svelte";
  import Subject from "./Subject.svelte";

  interface Props {
    session: Session;
    prompt: Prompt;
    /** Inside a card of someone else's. */
    bare?: boolean;
    onterminal: () => void;
  }
  const { session, prompt, bare = false, onterminal }: Props = $props();
  const id = $derived(prompt.id);
  const task = new Task();
  const aim = new Aim();
  /** Only a new prompt holds typed words back. The field and a phone's keyboard move the card as they open. */
  const typedAim = new Aim();
  /** It outlasts the call, as the reply can come before the event that takes the prompt away. */
  let sent = $state.raw<{ prompt: string; option: string }>();
  let opened = $state.raw<{ question: string; option: string }>();
  let text = $state("");
  let field = $state<HTMLInputElement>();
  const pending = $derived(sent?.prompt === id ? sent.option : undefined);
  const busy = $derived(task.busy || pending !== undefined);
  const locked = $derived(busy || !aim.steady);
  const writing = $derived(
    prompt.options.find((each) => each.takesText && each.id === opened?.option && prompt.text === opened.question),
  );

  $effect.pre(() => {
    if (id) for (const each of [aim, typedAim]) each.disturb();
    task.problem = "";
  });

  async function post(
    option: string,
    call: (target: { s: string; prompt: string }) => Promise<Session>,
  ): Promise<void> {
    const { name } = session;
    const target = { s: session.id, prompt: id };
    sent = { prompt: id, option };
    try {
      if ((await call(target)).prompt?.id === target.prompt) sent = undefined;
    } catch (error) {
      sent = undefined;
      if (!(error instanceof ApiError && error.status === 409)) throw error;
      // This card is probably on its way out.
      toast.text =
        error.code === "prompt_gone"
          ? `The prompt in ${name} changed or was answered elsewhere, so your answer was not used.`
          : `${name}: ${error.message}`;
    }
  }

  function answer(option: Option, words?: string): void {
    if (busy || !(words ? typedAim : aim).holds()) return;
    const api = nodeApi(session.node);
    void task.run(() =>
      post(option.id, async (target) => {
        const after = await api.answer({ ...target, option: option.id, text: words });
        [opened, text] = [undefined, ""];
        return after;
      }),
    );
  }

  function press(key: Key): void {
    if (busy || !aim.holds()) return;
    void task.run(() => post(key, (target) => nodeApi(session.node).press({ ...target, key })));
  }

  function pick(option: Option): void {
    if (!option.takesText) return answer(option);
    // iOS raises its keyboard only for a focus that is given during the tap.
    flushSync(() => (opened = { question: prompt.text, option: option.id }));
    field?.focus();
  }

  export function disturb(): void {
    aim.disturb();
  }

  /** For a shortcut key. */
  export function decide(effect: "allow" | "deny"): void {
    const fitting = prompt.options.filter((option) => option.effect === effect);
    const option = fitting.find(({ takesText }) => !takesText) ?? fitting[0];
    if (option) pick(option);
  }

  function onkeydowncapture(event: KeyboardEvent): void {
    // An Enter that is held down would go on to answer the next prompt.
    if (event.key === "Enter" && (event.repeat || composing(event))) event.preventDefault();
    if (event.key === "Escape" && !composing(event)) opened = undefined;
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    if (writing && text.trim()) answer(writing, text);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<div class={["prompt", { bare }]} role="group" aria-label="Prompt" aria-busy={busy} {onkeydowncapture}>
  <div class="head">
    <p class="question">{prompt.question}</p>
    <button class="button icon" aria-label="Answer in the terminal" title="Answer in the terminal" onclick={onterminal}>
      <SquareTerminal />
    </button>
  </div>
  {#key prompt.screen ? "screen" : id}<Subject {prompt} cwd={session.cwd} />{/key}
  <div class="answers" {@attach aim.watch}>
    {#if prompt.options.length}
      <Options options={prompt.options} {locked} {pending} writing={writing?.id} onpick={pick} />
    {:else}
      <KeyPad {locked} onpress={press} />
    {/if}
    {#if writing}
      <form {onsubmit}>
        <input bind:this={field} bind:value={text} class="field" aria-label="Your answer" placeholder="Your answer" />
        <button class="button primary" disabled={!text.trim()} aria-disabled={busy || !typedAim.steady}>Answer</button>
      </form>
    {/if}
  </div>
  {#if task.problem}<p class="problem" role="alert">{task.problem}</p>{/if}
  <span class="unseen" role="status">{busy ? "Answering…" : ""}</span>
  {#if busy && !prompt.options.length}<span class="pressing"><Mark tone="busy" /></span>{/if}
</div>

<style>
  .prompt {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
  }
  .prompt:not(.bare) {
    padding: 12px 14px 14px;
    border: 1px solid color-mix(in srgb, var(--ask-mark) 40%, transparent);
    border-radius: 12px;
    background: var(--ask-wash);
  }
  .head {
    display: flex;
    align-items: flex-start;
    gap: 4px;
  }
  .head button {
    margin: calc((21px - var(--target)) / 2) -8px;
    margin-left: 0;
  }
  .question {
    flex: 1;
    min-width: 0;
    font-size: var(--prose);
    font-weight: 600;
    overflow-wrap: anywhere;
    white-space: pre-line;
  }
  .answers {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }
  .answers :global(button[aria-disabled="true"]) {
    opacity: 0.6;
    cursor: default;
  }
  form {
    display: flex;
    gap: 8px;
  }
  .pressing {
    position: absolute;
    top: 14px;
    right: 52px;
  }
</style>
