/** Addresses as people type them. */
import { isIPv6 } from "node:net";
import { ApiError } from "../api/error.ts";

export const NODE_PORT = 8081;

export const isLoopback = (host: string): boolean => /^(localhost|127\.[\d.]+|\[?::1\]?)$/.test(host);

export const bracketed = (host: string): string => (isIPv6(host) ? `[${host}]` : host);

/** From a Host header. Empty if that is malformed. */
export function hostNameOf(host = ""): string {
  return URL.canParse(`http://${host}`) ? new URL(`http://${host}`).hostname.replace(/^\[|\]$|\.$/g, "") : "";
}

function parse(typed: string, schemes: RegExp, refusal: string): { url: URL; text: string } {
  const text = typed.includes("://") ? typed.trim() : `http://${bracketed(typed.trim())}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.hostname || !schemes.test(url.protocol)) throw new ApiError(400, "bad_address", refusal);
  return { url, text };
}

/** `devbox`, `devbox:8081` and `http://devbox:8081/` are the same. The result has no slash at its end. */
export function nodeAddress(typed: string, usualPort = NODE_PORT): string {
  const { url, text } = parse(typed, /^https?:$/, "That is not a node's address, such as devbox or devbox:8081.");
  if (/^(0\.0\.0\.0|\[::\])$/.test(url.hostname))
    throw new ApiError(
      400,
      "bad_address",
      `${url.hostname} is for --host. A hub needs one of the machine's own addresses.`,
    );
  if (url.username || url.password)
    throw new ApiError(400, "bad_address", "A node's address holds no name or password. Give the token by itself.");
  if (url.protocol === "http:" && !url.port && !/:0*80(\/|$)/.test(text)) url.port = `${usualPort}`;
  // Port 80 is spelled out, or a second reading would take it for none.
  const port = url.protocol === "http:" && !url.port ? ":80" : "";
  return `${url.origin}${port}${url.pathname.replace(/\/+$/, "")}`;
}

export function proxyAddress(typed: string): string {
  const refusal = "A proxy's address is socks5://HOST:PORT or http://HOST:PORT.";
  return parse(typed, /^(http|socks5h?):$/, refusal).url.href.replace(/\/$/, "");
}
