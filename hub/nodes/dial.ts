/** Opens one connection to a node: directly, or through a SOCKS5 or HTTP proxy. */
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { messageOf } from "../../shared/api/error.ts";
import { proxyFailed } from "./problems.ts";

const DEFAULT_PORTS: Record<string, number> = { "http:": 80, "https:": 443, "socks5:": 1080, "socks5h:": 1080 };

const endOf = ({ hostname, port, protocol }: URL): { host: string; port: number } => ({
  host: hostname.replace(/^\[|\]$/g, ""),
  port: Number(port) || (DEFAULT_PORTS[protocol] ?? 0),
});

/** The node's name goes to the proxy unresolved, since a userspace tailnet's names are known only there. */
async function tunnel(socket: Socket, proxy: URL, target: URL, signal: AbortSignal): Promise<void> {
  await once(socket, "connect", { signal });
  const [userId, password] = [proxy.username, proxy.password].map(decodeURIComponent);
  if (proxy.protocol !== "http:") {
    const { SocksClient } = (await import("socks")).default;
    const through = { ...endOf(proxy), type: 5, userId, password } as const;
    await SocksClient.createConnection({
      existing_socket: socket,
      proxy: through,
      command: "connect",
      destination: endOf(target),
    });
    return;
  }
  const path = `${target.hostname}:${endOf(target).port}`;
  const basic = userId && { "proxy-authorization": `Basic ${Buffer.from(`${userId}:${password}`).toString("base64")}` };
  const asking = request({
    createConnection: () => socket,
    method: "CONNECT",
    path,
    headers: { host: path, ...basic },
  });
  const [{ statusCode }] = (await once(asking.end(), "connect", { signal })) as [IncomingMessage];
  if (statusCode !== 200) throw new Error(`status ${statusCode}`);
}

export async function dial(url: string, proxyUrl: string | null, signal: AbortSignal): Promise<Socket> {
  const [target, proxy] = [new URL(url), proxyUrl && new URL(proxyUrl)];
  // Whoever uses the socket hears of its errors. Between users, one must not end the process.
  const socket = connect({ ...endOf(proxy || target), noDelay: true }).on("error", () => undefined);
  const giveUp = (): void => void socket.destroy();
  signal.addEventListener("abort", giveUp);
  try {
    if (!proxy) await once(socket, "connect", { signal });
    else {
      await tunnel(socket, proxy, target, signal).catch((error: NodeJS.ErrnoException) => {
        const cause = error.code?.startsWith("HPE_") ? "it is no HTTP proxy; try socks5://" : error.code;
        const how = signal.aborted ? "no answer" : (cause ?? messageOf(error));
        throw proxyFailed(proxy, url, how);
      });
    }
    if (target.protocol === "http:") return socket;
    const { host } = endOf(target);
    const secure = (await import("node:tls")).connect({ socket, host, servername: isIP(host) ? undefined : host });
    await once(
      secure.on("error", () => undefined),
      "secureConnect",
      { signal },
    );
    return secure;
  } catch (error) {
    giveUp();
    throw error;
  } finally {
    signal.removeEventListener("abort", giveUp);
  }
}
