/** The commands that sign browsers in and out. */
import { renderUnicodeCompact } from "uqr";
import { hostNameOf, isLoopback } from "../../../shared/server/address.ts";
import { Connection } from "../connection.ts";
import { type Context, print, table } from "../print.ts";

const NOT_FOR_PHONES =
  "No QR code: a phone cannot open this link, whose address works only on this machine. Start the hub with --host and its LAN or tailnet address, or serve it over HTTPS and give that address as --public-url.";

/** The blocks are the code's light squares, so the colours are set: a light theme would invert it. */
function qrOf(url: string): string {
  const code = renderUnicodeCompact(url, { border: 2 });
  return process.stdout.isTTY ? code.replace(/^.+$/gm, "\x1b[97;40m$&\x1b[0m") : code;
}

export async function login(context: Context, { qr }: { qr?: boolean }): Promise<void> {
  const link = await new Connection(context.settings).hub.loginLink();
  print(context, link, link.url);
  if (!qr || context.json) return;
  if (isLoopback(hostNameOf(new URL(link.url).host))) process.stderr.write(`${NOT_FOR_PHONES}\n`);
  else process.stdout.write(`${qrOf(link.url)}\n`);
}

export async function devices(context: Context, { revoke }: { revoke?: string }): Promise<void> {
  const { hub } = new Connection(context.settings);
  if (revoke) await hub.revokeDevice({ id: revoke });
  const reply = await hub.listDevices();
  const rows = reply.devices.map(({ id, label, usedAt }) => [id, label, new Date(usedAt).toLocaleString()]);
  print(context, reply, rows.length ? table([["ID", "DEVICE", "LAST USED"], ...rows]) : "No browser is signed in.");
}
