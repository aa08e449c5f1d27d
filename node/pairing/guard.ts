/** The one check that every request and every upgrade to a node passes. Only programs talk to a node. */
import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { ApiError } from "../../shared/api/error.ts";
import type { Scope } from "../../shared/api/operation.ts";
import { hostNameOf } from "../../shared/server/address.ts";
import { bearerOf, hashOf } from "../../shared/server/secrets.ts";
import type { Hubs } from "./hubs.ts";

/** Names that a stranger's DNS cannot make point here: those with no dot, and those of a LAN or a tailnet. */
const PRIVATE_NAME = /^[^.]+$|\.(local|lan|internal|localdomain|home\.arpa|ts\.net)$/;

export class Guard {
  constructor(
    /** The hashes of the node's own tokens. */
    private readonly bearers: string[],
    /** Any other names that it answers to. */
    private readonly hostNames: () => string[],
    private readonly hubs: Hubs,
  ) {}

  /** Gives the id of the caller, if that is a paired hub. Neither loopback nor a proxy's identity header counts. */
  admit(headers: IncomingHttpHeaders, needed: Scope): string | undefined {
    const name = hostNameOf(headers.host);
    if (!isIP(name) && !PRIVATE_NAME.test(name) && !this.hostNames().includes(name))
      throw new ApiError(
        403,
        "foreign_host",
        "The node does not answer to this host name. Start it with --advertise and this address.",
      );
    if (headers.origin !== undefined)
      throw new ApiError(403, "foreign_origin", "A node takes no request from a web page. Open the hub instead.");
    const bearer = bearerOf(headers);
    if (needed === "public" || (bearer && this.bearers.includes(hashOf(bearer)))) return undefined;
    const hub = bearer && this.hubs.identify(bearer);
    if (!hub) throw new ApiError(401, "unauthorized", "Send the node's token as a bearer.");
    return hub;
  }
}
