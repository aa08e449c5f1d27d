/** The tool calls that have no result yet, which is where a prompt's full command or edit is found. */
import type { Diff } from "../../shared/model/entry.ts";
import type { Fact } from "../agents/fact.ts";

const KEPT_CALLS = 20;
/** A prompt goes to every client with each change of its session. Past this it shows what the screen shows. */
const KEPT_CHARS = 64_000;

export interface OpenCall {
  id: string | undefined;
  text: string;
  input: string | undefined;
  folder: string | undefined;
  diffs: Diff[] | undefined;
}

export class OpenCalls {
  calls: OpenCall[] = [];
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
    const { entry, call, proposed, folder } = fact;
    const small = <T>(value: T): T | undefined =>
      (JSON.stringify(value)?.length ?? 0) <= KEPT_CHARS ? value : undefined;
    if (entry.kind === "user" && !entry.queued) this.plan = undefined;
    if (entry.kind === "plan" && !entry.steps) this.plan = small(entry.text);
    if (entry.kind !== "tool") return;
    const opened = {
      id: call,
      text: small(entry.text) ?? "",
      input: small(entry.input),
      folder,
      diffs: small(proposed),
    };
    this.calls = [...this.calls.filter(({ id }) => id !== call).slice(1 - KEPT_CALLS), opened];
  }
}
