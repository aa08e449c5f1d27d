/** A push service on loopback, with the browsers behind it. It shares no code with the hub's side of RFC 8291 and 8292. */
import { createDecipheriv, createECDH, createPublicKey, type ECDH, hkdfSync, randomBytes, verify } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { Notice } from "../../shared/api/hub.ts";

function decrypt(body: Buffer, own: ECDH, auth: Buffer): string {
  const derive = (secret: Buffer, salt: Buffer, info: Buffer | string, size: number) =>
    Buffer.from(hkdfSync("sha256", secret, salt, info, size));
  const [salt, sender, sealed] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
  const info = Buffer.concat([Buffer.from("WebPush: info\0"), own.getPublicKey(), sender]);
  const secret = derive(own.computeSecret(sender), auth, info, 32);
  const cipher = createDecipheriv(
    "aes-128-gcm",
    derive(secret, salt, "Content-Encoding: aes128gcm\0", 16),
    derive(secret, salt, "Content-Encoding: nonce\0", 12),
  ).setAuthTag(sealed.subarray(-16));
  const padded = Buffer.concat([cipher.update(sealed.subarray(0, -16)), cipher.final()]);
  return padded.subarray(0, padded.lastIndexOf(2)).toString();
}

/** The claims, if the key that the browser subscribed with has signed them. */
function claimsOf(authorization: string, serverKey: string): { aud: string; sub: string; exp: number } {
  const [, signed, claims, signature, named] = /^vapid t=([^.]+\.([^.]+))\.([^,]+), k=(.+)$/.exec(authorization)!;
  const point = Buffer.from(serverKey, "base64url");
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((part) => part.toString("base64url"));
  const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  const valid = verify(
    "sha256",
    Buffer.from(signed!),
    { key, dsaEncoding: "ieee-p1363" },
    Buffer.from(signature!, "base64url"),
  );
  if (!valid || named !== serverKey) throw new Error("The push is not signed with the key of its subscription.");
  return JSON.parse(Buffer.from(claims!, "base64url").toString());
}

export async function startPushService() {
  const receivers = new Map<string, (headers: IncomingHttpHeaders, body: Buffer, response: ServerResponse) => void>();
  const server = createServer(async (request, response) => {
    service.requests++;
    const [receive, body] = [receivers.get(request.url!), await buffer(request)];
    if (receive) receive(request.headers, body, response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const service = {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: 0,
    stop: () => server.close().closeAllConnections(),
    subscribe(serverKey: string) {
      const [own, auth, path] = [createECDH("prime256v1"), randomBytes(16), `/push/${crypto.randomUUID()}`];
      const keys = { p256dh: own.generateKeys("base64url"), auth: auth.toString("base64url") };
      const inbox = {
        subscription: { endpoint: service.origin + path, keys },
        pushes: [] as (Notice & { headers: IncomingHttpHeaders; bytes: number; claims: ReturnType<typeof claimsOf> })[],
        titles: () => inbox.pushes.map(({ title }) => title),
        answer: (response: ServerResponse): unknown => response.writeHead(201).end(),
      };
      receivers.set(path, (headers, body, response) => {
        const claims = claimsOf(headers.authorization!, serverKey);
        inbox.pushes.push({ ...JSON.parse(decrypt(body, own, auth)), headers, bytes: body.length, claims });
        inbox.answer(response);
      });
      return inbox;
    },
  };
  return service;
}
