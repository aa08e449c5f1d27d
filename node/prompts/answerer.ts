/** The one answer: picks an option in exactly the dialog that was shown, or presses nothing. */
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "../../shared/api/error.ts";
import type { Actor, Key, Option } from "../../shared/model/prompt.ts";
import { serial } from "../../shared/server/serial.ts";
import { clean } from "../sends/text.ts";
import { lookUntil } from "../sessions/actions.ts";
import type { Registry } from "../sessions/registry.ts";
import type { Asking } from "../sessions/sight.ts";
import { type PaneWatch, SETTLE_MS } from "../sessions/watch.ts";
import { paste, press } from "../tmux/input.ts";
import type { Tmux } from "../tmux/tmux.ts";
import type { History } from "./history.ts";

/** Claude ignores keys just after a dialog opens, and at start-up it also puts the highlight back. */
const OPENING_MS = 500;
const STARTUP_MS = 1500;
const REACTION_MS = 4000;
const AT_THE_DESK: Actor = { who: "Someone", from: "the terminal" };

const gone = (): ApiError => new ApiError(409, "prompt_gone", "That prompt has been answered, or has changed.");

interface Post {
  inTurn: ReturnType<typeof serial>;
  /** The prompt that has had our Enter. It never gets a second, which could land on whatever comes next. */
  spent?: string;
  /** We are working the dialog, so its changes are ours. */
  busy?: boolean;
}

export class Answerer {
  readonly #posts = new WeakMap<PaneWatch, Post>();

  constructor(
    private readonly tmux: Tmux,
    private readonly registry: Registry,
    private readonly history: History,
  ) {
    registry.on("opened", (watch) => {
      const post: Post = { inTurn: serial() };
      this.#posts.set(watch, post);
      let last = watch.sight.asking;
      watch.on("looked", () => {
        const [before, now] = [last, (last = watch.sight.asking)];
        if (!before?.dialog || post.busy || post.spent === before.prompt.id) return;
        const over =
          !now || now.progress !== before.progress || (now.dialog && now.prompt.question !== before.prompt.question);
        if (over) this.#note(watch, before, AT_THE_DESK, null);
      });
    });
  }

  answer(watch: PaneWatch, input: { prompt: string; option: string; text?: string }, actor: Actor): Promise<void> {
    return this.#work(watch, input.prompt, async (asking, post) => {
      const { options, kind } = asking.prompt;
      const index = options.findIndex(({ id }) => id === input.option);
      const option = options[index];
      if (!option) {
        const known = options.map(({ id }) => id).join(", ");
        throw new ApiError(
          400,
          "no_option",
          known ? `The prompt has no option ${input.option}. It has ${known}.` : "This dialog is worked with keys.",
        );
      }
      const text = clean(input.text ?? "").trim();
      if (!!option.takesText !== !!text)
        throw new ApiError(400, "option_text", `“${option.label}” ${text ? "takes no" : "needs a"} text.`);

      await sleep(Math.max(0, asking.since + (kind === "startup" ? STARTUP_MS : OPENING_MS) - Date.now()));
      const isTab = asking.dialog?.endsInTab && index === options.length - 1;
      await (isTab ? this.#confirm(watch, input.prompt) : this.#highlight(watch, input.prompt, index));
      post.busy = true;
      const ready = text ? await this.#type(watch, asking, index, text) : asking;
      const ticks = text ? options.some(({ checked }) => checked !== undefined) : option.checked !== undefined;
      // Among tick boxes, typing is what ticks it, unless its field had to be opened.
      if (text && ticks && !asking.dialog?.enterOpensText) return;
      post.spent = ready.prompt.id;
      await press(this.tmux, watch.pane.id, isTab ? "right" : "enter");
      // A tick is no answer yet; the ticks are noted with the Submit that follows them.
      if (!ticks) this.#note(watch, asking, actor, text || withTicks(option, options), option);
      if (!(await lookUntil(watch, REACTION_MS, () => watch.closed || watch.sight.asking?.prompt.id !== post.spent))) {
        // Codex asks about a script's parallel calls one after another, and nothing tells two equal ones apart.
        watch.renewPrompt();
        await watch.look();
        throw new ApiError(
          409,
          "answer_unconfirmed",
          "The answer was typed, but the dialog is still open, or asks the same again.",
        );
      }
    });
  }

  pressKey(watch: PaneWatch, { prompt, key }: { prompt: string; key: Key }, actor: Actor): Promise<void> {
    return this.#work(watch, prompt, async (asking, post) => {
      await this.#confirm(watch, prompt);
      post.busy = true;
      await press(this.tmux, watch.pane.id, key);
      if (key === "enter" || key === "escape") this.#note(watch, asking, actor, `Pressed ${key}`);
      const before = JSON.stringify([asking.prompt, asking.dialog]);
      // Not every key changes the screen.
      await lookUntil(
        watch,
        OPENING_MS,
        () => JSON.stringify([watch.sight.asking?.prompt, watch.sight.asking?.dialog]) !== before,
      );
    });
  }

  /** One caller at a time, so the first wins and the next finds its prompt gone. */
  async #work(watch: PaneWatch, prompt: string, job: (asking: Asking, post: Post) => Promise<void>): Promise<void> {
    const post = this.#posts.get(watch);
    if (!post) throw gone();
    await post.inTurn(async () => {
      await watch.look();
      if (post.spent === prompt) throw gone();
      await job(this.#current(watch, prompt), post).finally(() => (post.busy = false));
    });
  }

  #current(watch: PaneWatch, prompt: string): Asking {
    const { asking } = watch.sight;
    if (watch.closed || asking?.prompt.id !== prompt) throw gone();
    return asking;
  }

  /** The next dialog can be drawn a moment before the transcript shows that the last is over, so this look comes later. */
  async #confirm(watch: PaneWatch, prompt: string): Promise<Asking> {
    await sleep(SETTLE_MS);
    await watch.look();
    return this.#current(watch, prompt);
  }

  /** With arrows, which answer nothing if the dialog has gone, and not with the option's digit, which would. */
  async #highlight(watch: PaneWatch, prompt: string, index: number): Promise<void> {
    const at = (): number => this.#current(watch, prompt).dialog?.highlighted ?? index;
    await watch.look();
    for (let moves = this.#current(watch, prompt).prompt.options.length; moves > 0 && at() !== index; moves--) {
      const from = at();
      const [back, on] = watch.sight.asking?.dialog?.sideways
        ? (["left", "right"] as const)
        : (["up", "down"] as const);
      await press(this.tmux, watch.pane.id, from < index ? on : back);
      if (!(await lookUntil(watch, REACTION_MS, () => at() !== from))) break;
    }
    if ((await this.#confirm(watch, prompt)).dialog?.highlighted !== index) {
      throw new ApiError(
        409,
        "answer_failed",
        "The option could not be selected, so nothing was answered. Look at the terminal.",
      );
    }
  }

  /** The text takes the place of the option's label, which makes it another prompt. */
  async #type(watch: PaneWatch, { prompt, progress, dialog }: Asking, index: number, text: string): Promise<Asking> {
    if (dialog?.enterOpensText) {
      await press(this.tmux, watch.pane.id, "enter");
      await this.#confirm(watch, prompt.id);
    }
    await paste(this.tmux, watch.pane.id, [text]);
    await lookUntil(watch, REACTION_MS, () => watch.sight.asking?.prompt.id !== prompt.id);
    const now = watch.sight.asking;
    const same =
      now?.prompt.question === prompt.question && now.progress === progress && now.dialog?.highlighted === index;
    if (same && now.prompt.id !== prompt.id) return now;
    throw new ApiError(
      409,
      "answer_failed",
      "The text did not show in the dialog, so it was not submitted. Look at the terminal.",
    );
  }

  #note(watch: PaneWatch, { prompt }: Asking, actor: Actor, answer: string | null, option?: Option): void {
    const { id, name } = this.registry.session(watch);
    this.history.add({
      session: { id, name },
      asked: prompt.screen ?? prompt.text,
      answer,
      effect: option?.effect,
      ...actor,
    });
  }
}

function withTicks(option: Option, options: Option[]): string {
  return options.flatMap(({ label, checked }) => (checked ? label : [])).join(", ") || option.label;
}
