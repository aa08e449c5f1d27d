/** Wires a hub together, with its own node. */
import { once } from "node:events";
import { chmodSync, mkdirSync, rmSync } from "node:fs";
import type { Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { loadNode } from "../node/index.ts";
import { type Log, openLog } from "../shared/server/log.ts";
import type { Environment } from "../shared/server/programs.ts";
import { Devices } from "./auth/devices.ts";
import { Guard } from "./auth/guard.ts";
import { Logins } from "./auth/logins.ts";
import { hashOf, isStrong, newSecret, storedToken, writeSecretFile } from "./auth/secrets.ts";
import { type Contact, contactPath } from "./contact.ts";
import { openHubDatabase } from "./db/index.ts";
import { EventLog } from "./events/log.ts";
import { type HubParts, loginLink } from "./handlers.ts";
import { Fleet } from "./nodes/fleet.ts";
import { choiceOf, noticeOf } from "./notify/notice.ts";
import { Notifier } from "./notify/notifier.ts";
import { Push } from "./notify/push.ts";
import { PushService } from "./notify/service.ts";
import { Subscriptions } from "./notify/subscriptions.ts";
import { Viewers } from "./notify/viewers.ts";
import { createHubServer, OWN_NODE } from "./server.ts";

export interface HubSettings {
  host: string;
  port: number;
  publicUrls: URL[];
  pushOrigins: string[];
  stateFolder: string;
  webFolder: string;
  token: string | undefined;
  tmuxSocket: string | undefined;
  env: Environment;
}

export interface Hub {
  url: string;
  loginUrl: string;
  log: Log;
  close(): void;
}

const isLoopback = (host: string): boolean => /^(localhost|127\.[\d.]+|::1)$/.test(host);

/** Resolves with the URL at which this machine reaches the server. */
async function listen(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const remedies: Record<string, string> = {
      EADDRINUSE: `Port ${port} is taken. Stop what uses it, or choose another with --port (npm start -- --port ${port + 10}).`,
      EACCES: `This user may not listen on port ${port}. Choose one above 1023 with --port.`,
    };
    const remedy = remedies[(error as NodeJS.ErrnoException).code ?? ""];
    throw new Error(remedy ?? `Cannot listen on ${host}. Give --host an address of this machine.`, { cause: error });
  }
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${(server.address() as AddressInfo).port}`;
}

export async function startHub(settings: HubSettings): Promise<Hub> {
  const { host, publicUrls, stateFolder } = settings;
  mkdirSync(stateFolder, { recursive: true, mode: 0o700 });
  chmodSync(stateFolder, 0o700);
  const db = openHubDatabase(stateFolder);
  const token = settings.token ?? storedToken(stateFolder);
  if ((!isLoopback(host) || publicUrls.length > 0) && !isStrong(token)) {
    throw new Error(
      "Beyond loopback the auth token must be 24 or more random characters. Unset TMUSTER_AUTH_TOKEN to have one made.",
    );
  }
  const log = openLog(join(stateFolder, "logs"), "hub.jsonl");
  const node = await (await loadNode()).startNode(settings, log);
  const events = new EventLog(db);
  const fleet = new Fleet(events);
  await fleet.add(OWN_NODE, node);

  const contact: Contact = { url: "", token: newSecret() };
  const devices = new Devices(db, hashOf(token));
  const push = new Push(devices, new Subscriptions(db), new PushService(settings), log);
  const viewers = new Viewers();
  const notifier = new Notifier(db, viewers, (session, reminder) =>
    push.broadcast(choiceOf(session), noticeOf(session, reminder)),
  );
  // Cookies are shared across ports, so each hub on a machine needs a name of its own.
  const cookieName = `tmuster-${hashOf(`${hostname()} ${stateFolder}`).slice(0, 8)}`;
  const dashboardUrl = (): string => (publicUrls[0]?.href ?? contact.url).replace(/\/?$/, "/");
  const parts: HubParts = {
    devices,
    logins: new Logins(hashOf(token)),
    events,
    fleet,
    push,
    viewers,
    cookieName,
    publicUrls,
    dashboardUrl,
  };
  const hostNames = ["localhost", host, ...(isLoopback(host) ? [] : [hostname(), `${hostname()}.local`])].map((name) =>
    name.toLowerCase(),
  );
  const guard = new Guard({ hostNames, publicUrls, bearers: [token, contact.token].map(hashOf), cookieName }, devices);
  const http = createHubServer(parts, guard, settings.webFolder, log);
  const close = (): void => {
    rmSync(contactPath(stateFolder), { force: true });
    http.close();
    node.close();
    notifier.close();
    db.close();
  };
  contact.url = await listen(http.server, host, settings.port).catch((error: unknown) => {
    close();
    throw error;
  });
  writeSecretFile(contactPath(stateFolder), JSON.stringify(contact));
  // Of what happened while the hub was down, only what still waits is worth a push.
  for (const session of fleet.sessions()) notifier.hear({ type: "session", session });
  events.on("change", notifier.hear);
  log.info({ url: contact.url }, "hub started");
  return { url: contact.url, loginUrl: loginLink(parts).url, log, close };
}
