/** `tmuster node`: a node on a port of its own, behind its token. */
import { rmSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { hostname } from "node:os";
import { version } from "../package.json";
import { ACTOR_HEADER, doorOperations } from "../shared/api/door.ts";
import { ApiError } from "../shared/api/error.ts";
import { nodeOperations, nodeSockets } from "../shared/api/node.ts";
import { openapi } from "../shared/api/openapi.ts";
import type { Handlers } from "../shared/api/operation.ts";
import { Actor } from "../shared/model/prompt.ts";
import { isLoopback, nodeAddress } from "../shared/server/address.ts";
import { type Contact, contactPath } from "../shared/server/contact.ts";
import type { Log } from "../shared/server/log.ts";
import { mount } from "../shared/server/mount.ts";
import { prove, provenIdentity, writeCode } from "../shared/server/pairing.ts";
import {
  hashOf,
  isStrong,
  makeStateFolder,
  newSecret,
  storedToken,
  writeSecretFile,
} from "../shared/server/secrets.ts";
import { createApp, listen } from "../shared/server/serve.ts";
import { Sockets } from "../shared/server/sockets.ts";
import { type NodeSettings, startNode } from "./node.ts";
import { addressFor } from "./pairing/advertise.ts";
import { Guard } from "./pairing/guard.ts";
import { Hubs } from "./pairing/hubs.ts";
import { identityKey } from "./state.ts";

export interface ServerSettings extends Omit<NodeSettings, "secrets"> {
  host: string;
  port: number;
  advertise: string | undefined;
  token: string | undefined;
}

function actorOf({ headers, socket }: IncomingMessage): Actor {
  try {
    return Actor.parse(JSON.parse(decodeURIComponent(String(headers[ACTOR_HEADER]))));
  } catch {
    return { who: "A program", from: socket.remoteAddress ?? "" };
  }
}

export async function serveNode(settings: ServerSettings): Promise<{ url: string; log: Log; close(): void }> {
  const { host, stateFolder } = settings;
  makeStateFolder(stateFolder);
  const advertised = settings.advertise && nodeAddress(settings.advertise);
  const [token, runToken] = [settings.token ?? storedToken(stateFolder), newSecret()];
  const refuseWeakToken = (at: string): void => {
    if (isLoopback(at) || isStrong(token)) return;
    throw new ApiError(
      409,
      "weak_token",
      "Beyond loopback the node's token must be 24 or more random characters. Unset TMUSTER_NODE_TOKEN and TMUSTER_AUTH_TOKEN to have one made.",
    );
  };
  refuseWeakToken(host);
  if (advertised) refuseWeakToken(new URL(advertised).hostname);
  const node = await startNode({ ...settings, secrets: [token, runToken] });
  const { db, log } = node;
  const [hubs, key] = [new Hubs(db, log), identityKey(db)];
  const hostNames = (): string[] => [
    ...[host, hostname()].map((name) => name.toLowerCase()),
    ...(advertised ? [new URL(advertised).hostname] : []),
    ...hubs.advertised(),
  ];
  const guard = new Guard([token, runToken].map(hashOf), hostNames, hubs);

  const door: Handlers<typeof doorOperations, string | undefined> = {
    health: () => ({ status: "ok" }),
    openapi: () => openapi({ ...nodeOperations, ...doorOperations }, version),
    identity: ({ nonce }) => prove(key, nonce),
    async pairingCode({ advertise }, hub) {
      if (hub) throw new ApiError(403, "not_owner", "A paired hub cannot invite another. Use the node's own token.");
      const given = advertise || settings.advertise;
      const url = given ? nodeAddress(given, listening.port) : await addressFor(settings, host, listening.port);
      refuseWeakToken(new URL(url).hostname);
      const { secret, expiresAt } = hubs.newCode(new URL(url).hostname);
      const identity = provenIdentity(prove(key, ""), "") ?? "";
      return { code: writeCode({ identity, secret, url }), url, expiresAt };
    },
    pair: ({ secret, hub }) => ({ credential: hubs.pair(secret, hub) }),
    unpair(_, hub) {
      if (!hub) throw new ApiError(409, "not_paired", "This is the node's own token. Change it on the node to end it.");
      hubs.revoke(hub);
      return {};
    },
    listHubs: () => ({ hubs: hubs.list() }),
    revokeHub({ id }) {
      hubs.revoke(id);
      return {};
    },
  };
  const app = createApp(log, (c) => guard.admit(c.env.incoming.headers, "read"));
  mount(app, doorOperations, (c, scope) => ({ handlers: door, context: guard.admit(c.env.incoming.headers, scope) }));
  mount(app, nodeOperations, ({ env: { incoming } }, scope) => {
    guard.admit(incoming.headers, scope);
    return { handlers: node.operations, context: actorOf(incoming) };
  });
  const sockets = new Sockets(log);
  sockets.mount(nodeSockets, (request, scope) => {
    const hub = guard.admit(request.headers, scope);
    return { handlers: node.sockets, admit: (channel) => hub && hubs.hold(hub, channel) };
  });

  const listening = await listen(app, sockets, host, settings.port).catch((error: unknown) => {
    node.close();
    throw error;
  });
  const { url } = listening;
  writeSecretFile(contactPath(stateFolder, "node"), JSON.stringify({ url, host, token: runToken } satisfies Contact));
  log.info({ url, version }, "node started");
  return {
    url,
    log,
    close() {
      log.info({}, "node stopped");
      rmSync(contactPath(stateFolder, "node"), { force: true });
      listening.close();
      node.close();
    },
  };
}
