/** The one check that every request and every upgrade passes: Host, Origin, credential and scope. */
import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { parse } from "hono/utils/cookie";
import { ApiError } from "../../shared/api/error.ts";
import { type Scope, SCOPES } from "../../shared/api/operation.ts";
import { hostNameOf } from "../../shared/server/address.ts";
import type { Devices } from "./devices.ts";
import { bearerOf, hashOf } from "../../shared/server/secrets.ts";

export interface Caller {
  scope: Scope;
  /** Set for a browser. */
  device?: string;
}

export interface GuardSettings {
  /** Names by which the hub is reached directly. */
  hostNames: string[];
  /** Where a reverse proxy serves it. */
  publicUrls: URL[];
  /** The hashes of the owner's bearer tokens. */
  bearers: string[];
  cookieName: string;
}

const urlOf = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);

export class Guard {
  constructor(
    private readonly settings: GuardSettings,
    private readonly devices: Devices,
  ) {}

  /** Stops a page on another site, which can send requests here under its own name or ours. */
  checkSite({ host = "", origin }: IncomingHttpHeaders): void {
    const { hostNames, publicUrls } = this.settings;
    const name = hostNameOf(host);
    // Only a name can be made to point here by someone else. An address is what it says.
    const known = isIP(name) !== 0 || hostNames.includes(name) || publicUrls.some(({ hostname }) => hostname === name);
    if (!known)
      throw new ApiError(
        403,
        "foreign_host",
        "The hub does not answer to this host name. Start it with --public-url and this address.",
      );
    if (origin === undefined) return;
    const from = urlOf(origin);
    const own = from !== undefined && from.host === urlOf(`${from.protocol}//${host}`)?.host;
    if (!own && !publicUrls.some((url) => url.origin === from?.origin)) {
      throw new ApiError(
        403,
        "foreign_origin",
        "Requests from other sites are refused. Behind a proxy, start the hub with --public-url.",
      );
    }
  }

  /** Neither a loopback address nor a proxy's identity header counts for anything. */
  admit(headers: IncomingHttpHeaders, needed: Scope): Caller {
    this.checkSite(headers);
    const caller = this.#identify(headers);
    if (SCOPES.indexOf(caller.scope) >= SCOPES.indexOf(needed)) return caller;
    throw new ApiError(401, "unauthorized", "Sign in, or send the auth token as a bearer.");
  }

  #identify(headers: IncomingHttpHeaders): Caller {
    const { bearers, cookieName } = this.settings;
    const bearer = bearerOf(headers);
    if (bearer && bearers.includes(hashOf(bearer))) return { scope: "owner" };
    const secret = parse(headers.cookie ?? "", cookieName)[cookieName];
    const device = secret && this.devices.identify(secret);
    return device ? { scope: "owner", device } : { scope: "public" };
  }
}
