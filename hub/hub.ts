/** Wires a hub together, with its own node. */
import { rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { loadNode } from "../node/index.ts";
import { version } from "../package.json";
import { OWN_NODE } from "../shared/model/limits.ts";
import { isLoopback } from "../shared/server/address.ts";
import { type Contact, contactPath } from "../shared/server/contact.ts";
import type { Log } from "../shared/server/log.ts";
import type { Environment } from "../shared/server/programs.ts";
import {
  hashOf,
  isStrong,
  makeStateFolder,
  newSecret,
  storedToken,
  writeSecretFile,
} from "../shared/server/secrets.ts";
import { listen } from "../shared/server/serve.ts";
import { Devices } from "./auth/devices.ts";
import { Guard } from "./auth/guard.ts";
import { Logins } from "./auth/logins.ts";
import { openHubDatabase } from "./db/index.ts";
import { EventLog } from "./events/log.ts";
import { type HubParts, loginLink } from "./handlers.ts";
import { Archive } from "./logs/archive.ts";
import { Fleet } from "./nodes/fleet.ts";
import { Peers } from "./nodes/peers.ts";
import { Roster } from "./nodes/roster.ts";
import { choiceOf, noticeOf } from "./notify/notice.ts";
import { Notifier } from "./notify/notifier.ts";
import { Push } from "./notify/push.ts";
import { PushService } from "./notify/service.ts";
import { Subscriptions } from "./notify/subscriptions.ts";
import { Viewers } from "./notify/viewers.ts";
import { hubApp, hubSocketServer } from "./server.ts";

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

export async function startHub(settings: HubSettings): Promise<Hub> {
  const { host, publicUrls, stateFolder } = settings;
  makeStateFolder(stateFolder);
  const db = openHubDatabase(stateFolder);
  const token = settings.token ?? storedToken(stateFolder);
  if ((!isLoopback(host) || publicUrls.length > 0) && !isStrong(token)) {
    throw new Error(
      "Beyond loopback the auth token must be 24 or more random characters. Unset TMUSTER_AUTH_TOKEN to have one made.",
    );
  }
  const contact: Contact = { url: "", token: newSecret() };
  const archive = await Archive.open(join(stateFolder, "logs"));
  const { log, secrets } = archive;
  secrets.add(token).add(contact.token);
  const node = await (await loadNode()).startNode({ ...settings, secrets });
  const events = new EventLog(db);
  const fleet = new Fleet(events, archive);
  await fleet.add(OWN_NODE, { access: "own", api: node, hangUp: () => undefined }).settled();
  const peers = new Peers(settings);
  const roster = new Roster(db, fleet, archive, peers);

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
    archive,
    fleet,
    roster,
    peers,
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
  const closeParts = (): void => {
    fleet.close();
    node.close();
    notifier.close();
    db.close();
  };
  const [app, sockets] = [hubApp(parts, guard, settings.webFolder), hubSocketServer(parts, guard)];
  const listening = await listen(app, sockets, host, settings.port).catch((error: unknown) => {
    closeParts();
    throw error;
  });
  contact.url = listening.url;
  writeSecretFile(contactPath(stateFolder, "hub"), JSON.stringify(contact));
  // Of what happened while the hub was down, only what still waits is worth a push.
  for (const session of fleet.list().sessions) notifier.hear({ type: "session", session });
  fleet.on("change", notifier.hear);
  log.info({ url: contact.url, version }, "hub started");
  const close = (): void => {
    log.info({}, "hub stopped");
    rmSync(contactPath(stateFolder, "hub"), { force: true });
    listening.close();
    closeParts();
  };
  return { url: contact.url, loginUrl: loginLink(parts).url, log, close };
}
