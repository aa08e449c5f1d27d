/** The CLI's way to the hub. */
import { text } from "node:stream/consumers";
import { type Client, createClient, type Transport } from "../../shared/api/client.ts";
import { ApiError } from "../../shared/api/error.ts";
import type { hubOperations } from "../../shared/api/hub.ts";
import type { nodeOperations } from "../../shared/api/node.ts";
import { routes } from "../../shared/api/routes.ts";
import type { Session } from "../../shared/model/session.ts";
import { readContact } from "../../shared/server/contact.ts";
import type { Settings } from "./settings.ts";

/** Longer than the hub waits for anything. */
const SILENCE_MS = 60_000;

export type NodeClient = Client<typeof nodeOperations>;

/** Not `fetch`, which takes as long to load as all the rest of a command. */
export function transportTo(url: string, credential: object, unreachable: (cause: Error) => Error): Transport {
  return async (method, path, body) => {
    const { request } = await (url.startsWith("https:") ? import("node:https") : import("node:http"));
    return new Promise((answered, reject) => {
      const headers = { ...credential, "content-type": "application/json" };
      const outgoing = request(url + path, { method, headers, timeout: SILENCE_MS, agent: false }, (reply) => {
        text(reply).then((content) => answered({ status: reply.statusCode ?? 0, body: content }), reject);
      });
      outgoing.on("timeout", () => outgoing.destroy(new Error("no answer")));
      outgoing.on("error", (error) => reject(unreachable(error))).end(body);
    });
  };
}

/** A TARGET is an id, a name or `NODE/NAME`. A tmux session's own name may hold a slash, so that reading comes first. */
function resolve(target: string, sessions: Session[]): Session {
  const readings: ((session: Session) => boolean)[] = [
    ({ id }) => id === target,
    ({ name }) => name.normalize() === target.normalize(),
    ({ node, name, id }) => [`${node}/${name}`.normalize(), `${node}/${id}`].includes(target.normalize()),
  ];
  const matches = readings.map((reading) => sessions.filter(reading)).find((found) => found.length > 0) ?? [];
  if (matches.length > 1) {
    const ids = matches.map(({ node, id }) => `${node}/${id}`).join(", ");
    throw new Error(`Several sessions are named ${target}. Use NODE/NAME, or an id: ${ids}.`);
  }
  const [session] = matches;
  if (!session) throw new ApiError(404, "no_session", `There is no session ${target}. \`tmuster ls\` lists them.`);
  return session;
}

export class Connection {
  /** With no slash at its end. */
  readonly url: string;
  readonly headers: Record<string, string>;
  readonly hub: Client<typeof hubOperations>;
  readonly #transport: Transport;

  /** The credential in the state folder goes only to the hub that wrote it, and the auth token only where the user points. */
  constructor({ url, token, stateFolder }: Settings) {
    const contact = readContact(stateFolder, "hub");
    const base = url?.href.replace(/\/$/, "") ?? contact?.url;
    if (!base) throw new Error("No hub is running here. Start one with `tmuster hub`, or set TMUSTER_URL.");
    const own = base.replace("//localhost", "//127.0.0.1") === contact?.url.replace("//localhost", "//127.0.0.1");
    const bearer = url ? (token ?? (own ? contact.token : undefined)) : contact?.token;
    if (!bearer) throw new Error(`Set TMUSTER_AUTH_TOKEN to the token of the hub at ${base}.`);
    this.url = base;
    this.headers = { authorization: `Bearer ${bearer}` };
    this.#transport = transportTo(base, this.headers, (cause) => this.unreachable(cause));
    this.hub = createClient<typeof hubOperations>(routes.hub, this.#transport);
  }

  node(name: string): NodeClient {
    return createClient<typeof nodeOperations>(routes.node, this.#transport, name);
  }

  async find(target: string): Promise<{ session: Session; s: string; node: NodeClient }> {
    const session = resolve(target, (await this.hub.listFleet()).sessions);
    return { session, s: session.id, node: this.node(session.node) };
  }

  async findAll(targets: string[]): Promise<Session[]> {
    const { sessions } = await this.hub.listFleet();
    return targets.map((target) => resolve(target, sessions));
  }

  unreachable(cause: Error): Error {
    const why = (cause as NodeJS.ErrnoException).code ?? cause.message;
    return new Error(`Cannot reach the hub at ${this.url} (${why}). Start it with \`tmuster hub\`.`, { cause });
  }
}
