/** `tmuster hub` */
import { isLoopback } from "../../../shared/server/address.ts";
import { Connection } from "../connection.ts";
import { type Context, print } from "../print.ts";
import { parseUrl } from "../settings.ts";
import { runInBackground, type RunOptions, runUntilStopped } from "./run.ts";

export async function hub(context: Context, options: RunOptions & { publicUrl?: string[] }): Promise<void> {
  const { settings } = context;
  const given = options.publicUrl?.map((typed) => parseUrl(typed)) ?? [];
  const inherited = settings.url && !isLoopback(settings.url.hostname) ? [settings.url] : [];
  const pushOrigins = settings.pushOrigins.map((typed) => parseUrl(typed, "https").origin);
  const more = given.map(({ href }) => `--public-url=${href}`);
  const background = await runInBackground(context, "hub", options, more);
  const { url, loginUrl } = background
    ? { ...background, loginUrl: (await new Connection({ ...settings, url: undefined }).hub.loginLink()).url }
    : await runUntilStopped(context, "hub", options, async () => {
        const { startHub } = await import("../../hub.ts");
        return startHub({ ...settings, ...options, publicUrls: [...given, ...inherited], pushOrigins });
      });
  if (options.supervised) return;
  const words = [
    `tmuster is running at ${url}`,
    background?.words,
    `Open this link to sign in. It works once; \`${settings.env.npm_lifecycle_event ? "npx " : ""}tmuster login\` prints another.`,
    `  ${loginUrl}\n`,
  ];
  print(context, { url, loginUrl, ...background?.facts }, words.filter(Boolean).join("\n\n"));
}
