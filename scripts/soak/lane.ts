/** One receiving pane, and a careful script that sends to it. */
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, messageOf } from "../../shared/api/error.ts";
import { until, type World } from "../../test/harness/world.ts";
import type { Site } from "./faults.ts";
import type { Sent } from "./verdict.ts";

const AGAIN_MS = 100;
/** Well past the longest fault and the hub's longest pause. */
const GIVE_UP_MS = 90_000;

export type Receiver = "cat" | "claude";

interface ClaudeRecord {
  type: string;
  isMeta?: boolean;
  message?: { content: string | { text?: string }[] };
  attachment?: { type: string; prompt?: string };
}

/** Read without tmuster's decoder. What comes in mid-turn is an attachment, or joins the next prompt on its own line. */
function promptsOf({ type, isMeta, message, attachment }: ClaudeRecord): string[] {
  const content = attachment?.type === "queued_command" ? attachment.prompt : type === "user" && message?.content;
  if (!content || isMeta) return [];
  return (typeof content === "string" ? [content] : content.map(({ text = "" }) => text)).flatMap((text) =>
    text.split("\n"),
  );
}

const linesOf = (path: string): string[] => readFileSync(path, "utf8").split("\n").slice(0, -1);

export class Lane {
  /** Tries that got no receipt from the node. */
  repeats = 0;
  readonly #api: World["api"];
  readonly #sent: { key: string; text: string }[] = [];
  #file = (): string => "";

  constructor(
    private readonly world: World,
    readonly site: Site,
    readonly receiver: Receiver,
    readonly name: string,
  ) {
    this.#api = world.node(site.name);
  }

  async start(): Promise<void> {
    const { name, site } = this;
    const cwd = site.machine.project(name, { heard: "" });
    if (this.receiver === "cat") {
      await this.#api.launch({ name, cwd, command: "cat >> heard" });
      this.#file = () => `${cwd}/heard`;
    } else {
      await this.#api.launch({ name, cwd, preset: "claude" });
      const { conversation } = await this.world.session(name, (session) => session.conversation);
      this.#file = () => site.machine.transcript(conversation?.id ?? "");
    }
  }

  /** The same key again, until the node itself has answered. A receipt that the hub made has the key as its id. */
  async send(words: string): Promise<void> {
    const key = `${this.name}-${this.#sent.length + 1}`;
    const text = `${key} ${words}`;
    this.#sent.push({ key, text });
    let trouble = "";
    for (const deadline = Date.now() + GIVE_UP_MS; Date.now() < deadline; this.repeats++) {
      try {
        const { id, reason = "" } = await this.#api.send({ s: this.name, text, key });
        if (id !== key) return;
        trouble = reason;
      } catch (error) {
        if (error instanceof ApiError && error.code === "refused") return;
        trouble = messageOf(error);
      }
      await sleep(AGAIN_MS);
    }
    throw new Error(`${key} got no receipt in ${GIVE_UP_MS / 1000} s: ${trouble}`);
  }

  /** Each message's last receipt and what the pane got, once the queue has had time to empty. */
  async outcome(): Promise<{ sent: Sent[]; arrived: string[] }> {
    const s = this.name;
    const receipts = async (): Promise<Sent[]> => {
      const all: Sent[] = [];
      for (const { key, text } of this.#sent) {
        const { state, reason } = await this.#api.getSend({ s, id: key });
        all.push({ text, state, reason });
      }
      return all;
    };
    const arrived = (): string[] =>
      linesOf(this.#file()).flatMap((line) =>
        this.receiver === "cat" ? line : promptsOf(JSON.parse(line) as ClaudeRecord),
      );
    // Whatever is still wrong after the wait is for the verdict to name.
    await until(async () => {
      const [sent, lines] = [await receipts(), new Set(arrived())];
      return sent.every(({ state, text }) => state !== "queued" && (state !== "delivered" || lines.has(text)));
    }).catch(() => undefined);
    return { sent: await receipts(), arrived: arrived() };
  }
}
