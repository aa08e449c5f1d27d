/** Types one message into a pane whose gate is open, and finds out what became of it. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Adapter } from "../agents/adapter.ts";
import { lookUntil } from "../sessions/actions.ts";
import type { PaneWatch } from "../sessions/watch.ts";
import { enterMarked, paste, pasteMarked, press, takeMark } from "../tmux/input.ts";
import { readPane } from "../tmux/panes.ts";
import type { Tmux } from "../tmux/tmux.ts";
import { AT_PROMPT } from "./gate.ts";
import { endsAs, pastesFor, showsOnly, showsWhole } from "./text.ts";

/** For a CLI to draw a paste, and then to record it. Generous, since a loaded machine is no reason to doubt. */
const PATIENCE_MS = 8000;
const PATIENCE_PER_PASTE_MS = 20;
/** A command that the CLI does not record counts as taken once its text has left the box for this long. */
const COMMAND_MS = 400;
const ECHO_MS = 1000;
const DIALOG_LOOK_MS = 1000;
/** A CLI's placeholder does not say whose paste it stands for. This soon after ours, it is taken to be ours. */
const PLACEHOLDER_MS = 30_000;

export interface Outcome {
  state: "delivered" | "queued" | "unconfirmed" | "refused";
  reason?: string;
}

export interface Delivery {
  tmux: Tmux;
  watch: PaneWatch;
  id: string;
  sentAt: number;
  text: string;
  pasted: boolean;
  /** Whether the transcript has the message by now. */
  heard(): boolean;
  /** Says that the delivery has paused, and why. */
  paused(reason: string): void;
}

const DELIVERED: Outcome = { state: "delivered" };
const unconfirmed = (reason: string): Outcome => ({ state: "unconfirmed", reason });
const IN_DOUBT = unconfirmed("tmuster stopped while sending it. Look at the terminal before you send it again.");

const atDialog = ({ sight }: PaneWatch): boolean =>
  sight.screen.kind === "dialog" || sight.binding.signal?.state === "waiting";
const draftIn = ({ sight }: PaneWatch): string[] | undefined =>
  sight.screen.kind === "draft" ? sight.screen.pieces : undefined;

/** A shell has no transcript. The text's echo is all the receipt there is. */
export async function deliverToShell({ tmux, watch, id, text }: Delivery): Promise<Outcome> {
  const screen = (): Promise<string> => readPane(tmux, watch.pane.id, watch.pane.window.rows);
  const before = await screen();
  await pasteMarked(tmux, watch.pane.id, text, id);
  let echoed = false;
  for (const deadline = Date.now() + ECHO_MS; !echoed && Date.now() < deadline;) {
    echoed = (await screen()) !== before;
    if (!echoed) await sleep(5);
  }
  await enterMarked(tmux, watch.pane.id, id);
  return echoed ? DELIVERED : unconfirmed("The pane did not echo it.");
}

/** After a crash. Text that was left without its Enter would run together with the next message. */
export async function finishInShell({ tmux, watch, id, text }: Delivery): Promise<Outcome> {
  if (!(await takeMark(tmux, id))) return IN_DOUBT;
  // Someone may have used the pane since.
  if (!endsAs(await readPane(tmux, watch.pane.id, 1), text)) return IN_DOUBT;
  await press(tmux, watch.pane.id, "enter");
  return DELIVERED;
}

/** After a crash. Text that was left in the box would hold up every later message. Nothing is typed again. */
export async function finishInAgent(adapter: Adapter, delivery: Delivery): Promise<Outcome> {
  const { watch, text, heard, sentAt } = delivery;
  const pid = watch.sight.process?.pid;
  const gone = (): boolean => watch.closed || watch.sight.process?.pid !== pid;
  const ours = (): boolean => {
    const draft = atDialog(watch) ? undefined : draftIn(watch);
    return !!draft && !gone() && showsWhole(draft, text, Date.now() - sentAt < PLACEHOLDER_MS);
  };
  for (;;) {
    // A paste may still be on its way to the box, and so may an Enter.
    await lookUntil(watch, 2 * ECHO_MS, heard);
    if (heard()) return DELIVERED;
    if (gone() || !atDialog(watch)) return ours() ? submit(adapter, delivery, PATIENCE_MS, gone) : IN_DOUBT;
    delivery.paused(AT_PROMPT);
    while (!gone() && atDialog(watch)) await sleep(DIALOG_LOOK_MS);
  }
}

export async function deliverToAgent(adapter: Adapter, delivery: Delivery): Promise<Outcome> {
  const { tmux, watch, text, heard } = delivery;
  const pid = watch.sight.process?.pid;
  const gone = (): boolean => watch.closed || watch.sight.process?.pid !== pid;
  const [dialog, draft] = [() => atDialog(watch), () => draftIn(watch)];
  const command = adapter.isCommand(text);
  const pastes = pastesFor(adapter, text, delivery.pasted, watch.sight.rows ?? 0);
  const patience = PATIENCE_MS + pastes.length * PATIENCE_PER_PASTE_MS;

  for (const [index, batch] of (adapter.pasteGapMs ? pastes.map((one) => [one]) : [pastes]).entries()) {
    if (index > 0) await sleep(adapter.pasteGapMs);
    await paste(tmux, watch.pane.id, batch);
  }
  // Enter is pressed only on our own text, seen in the box a moment before. A dialog can open at any time.
  let last: string | undefined;
  let since = 0;
  const settled = (): boolean => {
    const previous = last;
    last = draft()?.join("\n");
    if (last !== previous) since = Date.now();
    const still = last === previous && Date.now() - since >= (adapter.pasteGuardMs ?? 0);
    return last !== undefined && still && (command || showsOnly(draft() ?? [], text));
  };
  let interrupted = false;
  for (;;) {
    const drawn = await lookUntil(
      watch,
      interrupted ? ECHO_MS : patience,
      () => gone() || dialog() || heard() || settled(),
    );
    if (heard()) return DELIVERED;
    if (gone()) return { state: "refused", reason: "The agent exited before it could take the message." };
    if (drawn && !dialog()) break;
    if (!drawn) {
      if (draft())
        return unconfirmed("Someone typed in the terminal at the same time. It is in the input box, unsent.");
      // Codex drops a paste that meets a dialog.
      return interrupted
        ? { state: "queued" }
        : unconfirmed("It did not appear in the input box. Look at the terminal.");
    }
    interrupted = true;
    delivery.paused(AT_PROMPT);
    while (!gone() && dialog()) await sleep(DIALOG_LOOK_MS);
  }
  return submit(adapter, delivery, patience, gone);
}

/** Presses Enter on the text in the box. */
async function submit(adapter: Adapter, delivery: Delivery, patience: number, gone: () => boolean): Promise<Outcome> {
  const { tmux, watch, text, heard } = delivery;
  const [dialog, draft] = [() => atDialog(watch), () => draftIn(watch)];
  const command = adapter.isCommand(text);
  await press(tmux, watch.pane.id, "enter");
  // Claude takes out direction marks and the like at the first Enter, and sends what is left at the second.
  // It, and a CLI with a paste guard, can drop an Enter while it is busy drawing.
  for (let again = command ? 0 : adapter.pasteGuardMs || /\p{Cf}/u.test(text) ? 3 : 0; again > 0; again--) {
    const left = await lookUntil(watch, 2 * ECHO_MS, () => heard() || dialog() || watch.sight.screen.kind === "ready");
    if (left || !draft() || !showsOnly(draft() ?? [], text)) break;
    await press(tmux, watch.pane.id, "enter");
  }
  let leftAt: number | undefined;
  const taken = (): boolean => {
    leftAt = draft() ? undefined : (leftAt ?? Date.now());
    return command && leftAt !== undefined && (gone() || Date.now() - leftAt >= COMMAND_MS);
  };
  await lookUntil(watch, command ? 3 * ECHO_MS : patience, () => heard() || taken() || gone());
  if (heard() || taken()) return DELIVERED;
  if (gone()) return unconfirmed("The agent exited without recording it.");
  // A command that the CLI does not know stays in the box, where it would hold up every later message.
  const ours = (): boolean => command && draft() !== undefined && showsOnly(draft() ?? [], text);
  for (let rows = 2 * text.split("\n").length; rows > 0 && ours(); rows--) {
    await press(tmux, watch.pane.id, "clearLine");
    if (await lookUntil(watch, COMMAND_MS, () => watch.sight.screen.kind === "ready"))
      return { state: "refused", reason: `${adapter.label} did not take that command. Check its name.` };
  }
  if (draft()) return unconfirmed(`${adapter.label} did not take it. It is still in the terminal's input box.`);
  return unconfirmed(
    watch.sight.tail
      ? "It was typed, but is not in the transcript yet."
      : "It was typed, but there is no transcript to confirm it from.",
  );
}
