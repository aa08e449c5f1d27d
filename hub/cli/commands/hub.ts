/** `tmuster hub` */
import { isLoopback } from "../../../shared/server/address.ts";
import { startHub } from "../../hub.ts";
import { type Context, print } from "../print.ts";
import { parseUrl } from "../settings.ts";
import { runUntilStopped } from "./run.ts";

export async function hub(
  context: Context,
  options: { host: string; port: number; publicUrl?: string[] },
): Promise<void> {
  const { settings } = context;
  const given = options.publicUrl?.map((typed) => parseUrl(typed)) ?? [];
  const inherited = settings.url && !isLoopback(settings.url.hostname) ? [settings.url] : [];
  const pushOrigins = settings.pushOrigins.map((typed) => parseUrl(typed, "https").origin);
  const running = await startHub({ ...settings, ...options, publicUrls: [...given, ...inherited], pushOrigins });
  runUntilStopped(running);
  const { url, loginUrl } = running;
  print(
    context,
    { url, loginUrl },
    `tmuster is running at ${url}\n\nOpen this link to sign in. It works once; \`${settings.env.npm_lifecycle_event ? "npx " : ""}tmuster login\` prints another.\n\n  ${loginUrl}\n`,
  );
}
