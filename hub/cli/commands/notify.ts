/** `tmuster notify` */
import { messageOf } from "../../../shared/api/error.ts";
import { Connection } from "../connection.ts";
import { type Context, print, table } from "../print.ts";

async function sendTest(context: Context, device: string | true): Promise<void> {
  const { hub } = new Connection(context.settings);
  const { devices } = await hub.listDevices();
  const ids = device === true ? devices.filter(({ push }) => push.on).map(({ id }) => id) : [device.trim()];
  if (ids.length === 0) throw new Error("No device has notifications on. Turn them on in the dashboard's Settings.");
  const results = await Promise.allSettled(ids.map((id) => hub.testPush({ id })));
  const failures = results.flatMap((result, index) =>
    result.status === "rejected" ? `${ids[index]}: ${messageOf(result.reason)}` : [],
  );
  if (failures.length) throw new Error(`${failures.length} of ${ids.length} failed. ${failures.join(" ")}`);
  print(context, { sent: ids }, `Sent a test notification to ${ids.join(", ")}.`);
}

export async function notify(context: Context, { test }: { test?: string | true }): Promise<void> {
  if (test !== undefined) return sendTest(context, test);
  const reply = await new Connection(context.settings).hub.listDevices();
  const rows = reply.devices.map(({ id, label, push: { on, choices, failure } }) => [
    id,
    label,
    on ? choices.join(", ") || "nothing chosen" : "off",
    failure ? `${new Date(failure.at).toLocaleString()}: ${failure.message}` : "",
  ]);
  const heads = ["ID", "DEVICE", "NOTIFICATIONS", "LAST FAILURE"];
  print(context, reply, rows.length ? table([heads, ...rows]) : "No browser is signed in.");
}
