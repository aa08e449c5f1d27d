/** A real Claude Code pane whose transcript goes on with generated turns. */
import assert from "node:assert/strict";
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { World } from "../../../test/harness/world.ts";
import type { Scope } from "../scope.ts";
import { log } from "./output.ts";
import { Random } from "./random.ts";

const MB = 1024 * 1024;
/** Texts are cut from a pool, which is far quicker than making 200 MB word by word. */
const POOL_BYTES = 500_000;

class Conversation {
  /** What the transcript holds, the real first turn included. */
  readonly written = { prompts: 1, toolCalls: 0, lastReply: "" };
  readonly #pools: Record<"prose" | "output", string>;
  /** The fields that Claude puts on every record. */
  readonly #envelope: object;
  /** For ids, which must not repeat when the same turns are written twice. */
  readonly #ids = new Random("ids");
  #parent: unknown;

  private constructor(
    readonly session: string,
    readonly path: string,
    random: Random,
  ) {
    this.#pools = { prose: random.prose(POOL_BYTES), output: log(random, POOL_BYTES) };
    const lines = readFileSync(path, "utf8").trimEnd().split("\n");
    const records = lines.map((line) => JSON.parse(line) as Record<string, unknown>);
    const { uuid, userType, entrypoint, cwd, sessionId, version, gitBranch } =
      records.findLast((record) => "parentUuid" in record) ?? assert.fail(`${path} holds no message.`);
    this.#envelope = { isSidechain: false, userType, entrypoint, cwd, sessionId, version, gitBranch };
    this.#parent = uuid;
  }

  /** Launches Claude and has one turn with it. The machine's hub must be running. */
  static async start(world: World, seed: string): Promise<Conversation> {
    const { id } = await world.launch("talk", "claude");
    const { conversation } = await world.talk(id, "Hello");
    const projects = join(world.home, ".claude/projects");
    const files = readdirSync(projects, { recursive: true, encoding: "utf8" });
    const file = files.find((name) => name.endsWith(`/${conversation?.id}.jsonl`));
    return new Conversation(id, join(projects, file ?? assert.fail("Claude wrote no transcript.")), new Random(seed));
  }

  /** Appends whole turns until they come to `bytes`. */
  grow(random: Random, bytes: number): void {
    for (let added = 0; added < bytes;) {
      const turn = Buffer.from(this.#turn(random));
      appendFileSync(this.path, turn);
      added += turn.length;
    }
  }

  /** The next record, as a line that is not yet written. */
  reply(text: string): string {
    this.written.lastReply = text;
    return this.#assistant({ type: "text", text }, "end_turn");
  }

  #turn(random: Random): string {
    const cut = (pool: "prose" | "output", low: number, high: number): string => {
      const start = random.between(0, POOL_BYTES - high);
      return this.#pools[pool].slice(start, start + random.size(low, high)).trim();
    };
    this.written.prompts++;
    let lines = this.#record({ type: "user", message: { role: "user", content: cut("prose", 20, 2000) } });
    for (let calls = random.between(0, 12); calls > 0; calls--) {
      this.written.toolCalls++;
      const id = `toolu_${this.#ids.hex(24)}`;
      const stdout = cut("output", 100, 30_000);
      if (random.next() < 0.4)
        lines += this.#assistant({ type: "thinking", thinking: cut("prose", 100, 3000), signature: random.hex(400) });
      lines += this.#assistant({ type: "tool_use", id, name: "Bash", input: { command: cut("prose", 10, 300) } });
      // Claude stores a result twice.
      lines += this.#record({
        type: "user",
        message: { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: stdout }] },
        toolUseResult: { stdout, stderr: "", interrupted: false, isImage: false },
      });
    }
    lines += this.reply(cut("prose", 100, 4000));
    return lines + this.#record({ type: "system", subtype: "turn_duration", durationMs: random.size(2000, 300_000) });
  }

  #assistant(block: object, stop = "tool_use"): string {
    const usage = { input_tokens: 4, cache_read_input_tokens: 60_000, output_tokens: 300 };
    const id = `msg_${this.#ids.hex(24)}`;
    const message = { id, type: "message", role: "assistant", model: "scripted", content: [block], stop_reason: stop };
    return this.#record({ type: "assistant", message: { ...message, usage } });
  }

  #record(fields: object): string {
    const parentUuid = this.#parent;
    const uuid = (this.#parent = [8, 4, 4, 4, 12].map((digits) => this.#ids.hex(digits)).join("-"));
    return `${JSON.stringify({ parentUuid, ...fields, uuid, timestamp: new Date().toISOString(), ...this.#envelope })}\n`;
  }
}

/** A machine with a chat of that size, and its hub stopped. Chats from one seed end in the same megabyte. */
export async function longChat(
  scope: Scope,
  seed: string,
  megabytes: number,
): Promise<{ world: World; conversation: Conversation }> {
  const world = await (await scope.machine()).startHub();
  const conversation = await Conversation.start(world, seed);
  await world.stopHub();
  conversation.grow(new Random(`${seed} start`), (megabytes - 1) * MB);
  conversation.grow(new Random(`${seed} end`), MB);
  return { world, conversation };
}
