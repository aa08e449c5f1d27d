/** The commands that sign browsers in and out. */
import { Connection } from "../connection.ts";
import { type Context, print, table } from "../print.ts";

export async function login(context: Context): Promise<void> {
  const link = await new Connection(context.settings).hub.loginLink();
  print(context, link, link.url);
}

export async function devices(context: Context, { revoke }: { revoke?: string }): Promise<void> {
  const { hub } = new Connection(context.settings);
  if (revoke) await hub.revokeDevice({ id: revoke });
  const reply = await hub.listDevices();
  const rows = reply.devices.map(({ id, label, usedAt }) => [id, label, new Date(usedAt).toLocaleString()]);
  print(context, reply, rows.length ? table([["ID", "DEVICE", "LAST USED"], ...rows]) : "No browser is signed in.");
}
