/** A node's API as the rest of the hub may trust it. */
import type { z } from "zod";
import { ApiError } from "../../shared/api/error.ts";
import { type NodeApi, nodeOperations, SessionList } from "../../shared/api/node.ts";
import type { Operation } from "../../shared/api/operation.ts";
import type { Actor } from "../../shared/model/prompt.ts";
import { Session } from "../../shared/model/session.ts";
import { badReply, Problem } from "./problems.ts";

/** Parsing drops unknown fields. */
export function checkReply<Schema extends z.ZodType>(schema: Schema, reply: unknown): z.output<Schema> {
  const result = schema.safeParse(reply);
  if (result.success) return result.data;
  throw badReply(`is malformed at ${result.error.issues[0]?.path.join(".").slice(0, 100) || "its top"}`);
}

/** `require` throws unless the node can be asked for that capability now. Sessions get the hub's name for the node. */
export function checked(node: string, api: NodeApi, require: (capability: string) => Promise<void>): NodeApi {
  const named = (session: Session): Session => ({ ...session, node });
  const calls = Object.entries<Operation>(nodeOperations).map(([name, { output }]) => {
    const call = api.operations[name as keyof typeof nodeOperations] as (input: unknown, actor: Actor) => unknown;
    const checkedCall = async (input: unknown, actor: Actor): Promise<unknown> => {
      await require(name);
      let reply;
      try {
        reply = await call(input, actor);
      } catch (error) {
        if (!(error instanceof Problem && error.code === "node_unreachable")) throw error;
        throw new ApiError(error.status, error.code, `Nothing was done on ${node}. ${error.message}`);
      }
      if (output === Session) return named(checkReply(Session, reply));
      if (output === SessionList) return { sessions: checkReply(SessionList, reply).sessions.map(named) };
      return output === "image" ? reply : checkReply(output, reply);
    };
    return [name, checkedCall];
  });
  const sockets = Object.entries(api.sockets).map(([name, open]) => [
    name,
    async (input: never) => {
      await require(`${name} socket`);
      return open(input);
    },
  ]);
  const operations = Object.fromEntries(calls) as NodeApi["operations"];

  /** Every send has a key, so one whose answer was lost can be asked about, or sent again without being doubled. */
  const send: NodeApi["operations"]["send"] = async ({ key = crypto.randomUUID(), ...input }, actor) => {
    try {
      return await operations.send({ ...input, key }, actor);
    } catch (error) {
      if (!(error instanceof ApiError && /^(node_lost|bad_node_reply)$/.test(error.code))) throw error;
      const reason = `No receipt came from ${node}. Sending it again with the key ${key} cannot double it.`;
      return { id: key, state: "unconfirmed", reason };
    }
  };
  return { operations: { ...operations, send }, sockets: Object.fromEntries(sockets) as NodeApi["sockets"] };
}
