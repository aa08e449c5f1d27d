/** Brings back the managed sessions that were lost with their tmux server. */
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, messageOf } from "../../shared/api/error.ts";
import type { Lost, Outcome } from "../../shared/model/restore.ts";
import { serial } from "../../shared/server/serial.ts";
import { adapterOf, recognise } from "../agents/index.ts";
import { allArguments } from "../processes/ps.ts";
import { withTilde } from "../sessions/describe.ts";
import type { SessionRecord } from "../sessions/records.ts";
import type { Registry } from "../sessions/registry.ts";
import type { Surroundings } from "../sessions/watch.ts";
import { Tail } from "../transcripts/tail.ts";
import { Transcript } from "../transcripts/transcript.ts";
import type { Launcher } from "./launcher.ts";

/** An agent takes a moment to end after its tmux server. */
const ENDING_MS = 5000;
/** `ps` gives start times in whole seconds. */
const START_SLACK_MS = 2000;

/** One with no transcript has had no message, and no CLI can resume it. */
function conversationOf({ conversation, options }: SessionRecord): string | undefined {
  return conversation ? conversation.path && conversation.id : options?.resume;
}

/** A CLI that harms unused conversations has a file for one from the start, and cannot resume that either. */
async function resumable(record: SessionRecord): Promise<string | undefined> {
  const [adapter, path] = [adapterOf(record.agent ?? "shell"), record.conversation?.path];
  if (!adapter?.harmsUnused || !path) return conversationOf(record);
  try {
    const tail = new Tail(await Transcript.open(adapter, path));
    await tail.read();
    return tail.changedAt ? conversationOf(record) : undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT" ? undefined : conversationOf(record);
  }
}

export class Restorer {
  /** One at a time, so that two who restore at once double nothing. */
  readonly #inTurn = serial();

  constructor(
    private readonly around: Surroundings,
    private readonly registry: Registry,
    private readonly launcher: Launcher,
  ) {}

  /** Those with a conversation come first: a CLI that harms an unused conversation at its start then finds none. */
  async list(ids?: string[]): Promise<Lost[]> {
    await this.around.tmux.join();
    await this.registry.refresh();
    const wanted = this.around.records.lost().filter(([id]) => ids?.includes(id) ?? true);
    const reading = wanted.map(async ([id, record]): Promise<Lost> => ({
      id,
      name: record.listedAs ?? "",
      agent: record.agent ?? "shell",
      folder: withTilde(record.cwd ?? "", this.around.env.HOME ?? "/"),
      conversation: await resumable(record),
      command: record.command,
    }));
    return (await Promise.all(reading)).sort(
      (a, b) => Number(!a.conversation) - Number(!b.conversation) || a.name.localeCompare(b.name),
    );
  }

  /** An id that is not lost, or no longer, has no outcome. */
  restore(ids: string[] | undefined, confirmed: string[]): Promise<Outcome[]> {
    return this.#inTurn(async () => {
      const outcomes: Outcome[] = [];
      for (const lost of await this.list(ids)) {
        const outcome = await this.#restore(lost, confirmed.includes(lost.id)).catch((err: unknown) => {
          if (!(err instanceof ApiError)) this.around.log.error({ err }, "cannot restore a session");
          return { state: "failed", reason: messageOf(err) } as const;
        });
        this.around.log.info({ session: lost.name, outcome: outcome.state }, "restore tried");
        outcomes.push({ ...lost, ...outcome });
      }
      return outcomes;
    });
  }

  dismiss(id: string): Promise<void> {
    return this.#inTurn(async () => {
      const { records } = this.around;
      if (!records.get(id).lostAt) throw new ApiError(404, "no_session", `There is no lost session ${id}.`);
      records.delete(id);
    });
  }

  async #restore(lost: Lost, confirmed: boolean): Promise<Omit<Outcome, keyof Lost>> {
    const { records } = this.around;
    const { id, name, agent, conversation, command } = lost;
    const record = records.get(id);
    const holder = conversation && this.#holderOf(conversation);
    if (holder) {
      records.update(holder.id, { origin: records.get(holder.id).origin ?? "adopted" });
      this.registry.touch(holder);
      records.delete(id);
      return { state: "running", session: holder };
    }
    if (command && !confirmed) return { state: "needs_confirmation" };
    await this.#refuseSurvivor(record, conversation);
    // An agent's command line may hold its first prompt, so it is never run again.
    const what =
      agent !== "shell"
        ? { ...record.options, preset: agent, resume: conversation }
        : command
          ? { command }
          : { preset: agent };
    const watch = await this.launcher.launch({ ...what, name, cwd: record.cwd || "~" }, id);
    return { state: "restored", session: { id: watch.id, name: this.registry.session(watch).name } };
  }

  #holderOf(conversation: string): Outcome["session"] {
    const holder = this.registry.list().find(({ id }) => {
      const record = this.around.records.get(id);
      return !record.exitedAt && conversationOf(record) === conversation;
    });
    return holder && { id: holder.id, name: holder.name };
  }

  /** A server can live on out of reach, as when its socket is deleted, and a conversation can be resumed outside tmux. */
  async #refuseSurvivor({ process: last }: SessionRecord, conversation: string | undefined): Promise<void> {
    const { processes, env } = this.around;
    const survivor = async (): Promise<number | undefined> => {
      const inPane = last ? await processes.inPane(last.panePid) : [];
      const same = inPane.find(
        ({ pid, startedAt }) => pid === last?.pid && Math.abs(startedAt - last.startedAt) < START_SLACK_MS,
      );
      if (same || !conversation) return same?.pid;
      const resumes = (argv: string[]): boolean =>
        argv.some((arg) => arg.endsWith(conversation)) && !argv.some((arg) => /^(--)?fork/.test(arg));
      return (await allArguments(env)).find(({ argv }) => resumes(argv) && recognise(argv))?.pid;
    };
    for (const deadline = Date.now() + ENDING_MS; ; await sleep(100)) {
      const pid = await survivor();
      if (!pid) return;
      if (Date.now() > deadline)
        throw new ApiError(
          409,
          "still_running",
          `It is running outside this tmux server, as process ${pid}. End that first.`,
        );
    }
  }
}
