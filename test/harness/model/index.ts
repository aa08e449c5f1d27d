/** A scripted model on loopback, for the real CLIs. It is also their proxy, and lets nothing through. */
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { anthropic } from "./anthropic.ts";
import { chat } from "./chat.ts";
import { google } from "./google.ts";
import { openai } from "./openai.ts";
import type { Asked, Dialect, Step } from "./script.ts";

export type { Step } from "./script.ts";

const DIALECTS: Record<string, Dialect> = {
  "/v1/messages": anthropic,
  "/v1/responses": openai,
  streamGenerateContent: google,
  "/v1/chat/completions": chat,
};
const COMPACTION = /CONTEXT CHECKPOINT COMPACTION|detailed summary of (the|this) conversation/;

/** Gemini CLI asks without a stream only to compress. */
const GEMINI_SUMMARY = JSON.stringify({
  candidates: [{ content: { role: "model", parts: [{ text: "<state_snapshot>So far.</state_snapshot>" }] } }],
});

const pause = (time: Step["wait"]) => (typeof time === "number" ? sleep(time) : Promise.resolve(time));

export class ScriptedModel {
  url = "";
  /** Each prompt that started a turn, and the whole request that carried it. */
  readonly prompts: { text: string; request: string }[] = [];
  /** For a prompt with no script. */
  fallback = (prompt: string): Step[] => [{ text: `Reply to: ${prompt.trim().slice(0, 60)}` }];
  title = (prompt: string): string => (prompt ? "A scripted talk" : "");
  readonly #scripts: [string | RegExp, Step[]][] = [];
  readonly #server = createServer(
    (request, response) => void this.#answer(request, response).catch(() => response.destroy()),
  );

  /** A prompt that holds `trigger` gets these steps. The newest script wins. */
  on(trigger: string | RegExp, steps: Step[]): void {
    this.#scripts.unshift([trigger, steps]);
  }

  async start(): Promise<this> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  #stepFor({ prompt, step, wantsTitle }: Asked, request: string): Step {
    if (wantsTitle)
      return { text: wantsTitle === "text" ? this.title(prompt) : JSON.stringify({ title: this.title(prompt) }) };
    if (COMPACTION.test(prompt)) return { text: "<summary>What was said so far.</summary>" };
    if (prompt.startsWith("[SUGGESTION MODE")) return { text: "run the tests" };
    if (step === 0) this.prompts.push({ text: prompt, request });
    const matches = (trigger: string | RegExp) =>
      typeof trigger === "string" ? prompt.includes(trigger) : trigger.test(prompt);
    const steps = this.#scripts.find(([trigger]) => matches(trigger))?.[1] ?? this.fallback(prompt);
    return steps[step] ?? { text: "Done." };
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url?.endsWith(":generateContent")) return void response.end(GEMINI_SUMMARY);
    const dialect = DIALECTS[request.url?.split("?")[0]?.split(":").at(-1) ?? ""];
    if (!dialect) return void response.writeHead(404).end();
    const raw = await text(request);
    const body = JSON.parse(raw) as never;
    const asked = dialect.read(body);
    const step = this.#stepFor(asked, raw);
    await pause(step.wait);
    if (step.fail) {
      const { status, error, headers } = dialect.failure(step.fail);
      return void response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify({ type: "error", error }));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    await dialect.respond(step, asked, body, {
      event: (type, fields) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`),
      data: (fields) => response.write(`data: ${JSON.stringify(fields)}\n\n`),
      hold: () => pause(step.hold),
    });
    response.end();
  }
}
