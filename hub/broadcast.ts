/** One message to several sessions, each through the one send. */
import type { z } from "zod";
import { ApiError, messageOf } from "../shared/api/error.ts";
import type { hubOperations } from "../shared/api/hub.ts";
import type { Actor } from "../shared/model/prompt.ts";
import type { Fleet } from "./nodes/fleet.ts";

type Broadcast = typeof hubOperations.broadcast;

/** A session that fails stops no other. */
export async function broadcast(
  fleet: Fleet,
  { targets, ...message }: z.output<Broadcast["input"]>,
  actor: Actor,
): Promise<z.output<Broadcast["output"]>> {
  // A session that is named twice gets the message once.
  const key = message.key ?? crypto.randomUUID();
  const results = targets.map(async (target) => {
    try {
      const { operations } = fleet.node(target.node);
      const { id, agent } = await operations.getSession({ s: target.s }, actor);
      if (agent === "shell") throw new ApiError(409, "shell", "It is a shell, which would run the message.");
      return { ...target, ...(await operations.send({ ...message, s: id, key }, actor)) };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      return { ...target, state: "refused" as const, reason: messageOf(error) };
    }
  });
  return { results: await Promise.all(results) };
}
