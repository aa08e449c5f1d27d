/** The tool calls that have no result yet, which is where a prompt's full command or edit is found. */
import type { Diff } from "../../shared/model/entry.ts";
import type { Fact } from "../agents/fact.ts";

const KEPT_CALLS = 20;
/** A prompt goes to every client with each change of its session. Past this it shows what the screen shows. */
const KEPT_CHARS = 64_000;

export class OpenCalls {
  calls: { id: string | undefined; text: string; diffs: Diff[] | undefined }[] = [];
  /** The plan that this turn proposes. */
  plan: string | undefined;
  /** Changes each time a call ends. It tells a prompt from the next one with the same words. */
  progress = 0;

  take(fact: Fact, offset: number): void {
    if (fact.type === "result" || fact.type === "action") {
      this.progress = offset;
      this.calls = this.calls.filter(({ id }) => id !== fact.call);
    }
    if (fact.type === "turn" && fact.state !== "open") this.calls = [];
    if (fact.type !== "entry") return;
    const { entry, call, proposed } = fact;
    const fits = entry.text.length + (proposed?.reduce((sum, { patch }) => sum + patch.length, 0) ?? 0) <= KEPT_CHARS;
    if (entry.kind === "user" && !entry.queued) this.plan = undefined;
    if (entry.kind === "plan" && !entry.steps) this.plan = fits ? entry.text : undefined;
    if (entry.kind === "tool" && fits)
      this.calls = [...this.calls.slice(1 - KEPT_CALLS), { id: call, text: entry.text, diffs: proposed }];
  }
}
