/** Decides where the hub may send a push. An endpoint comes from a client, and could name any server. */

/** Those of Chrome and its kin, Firefox, Safari and Edge. */
const SERVICE_HOSTS = [
  /^fcm\.googleapis\.com$/,
  /^jmt\d+\.google\.com$/,
  /\.push\.services\.mozilla\.com$/,
  /\.push\.apple\.com$/,
  /\.notify\.windows\.com$/,
];

/** Why the endpoint is refused, if it is. The rest of an endpoint is a secret, so this names only its origin. */
export function refusalOf(endpoint: string, ownersOrigins: string[]): string | undefined {
  const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    return "The push endpoint is not a plain web address.";
  const known = url.protocol === "https:" && SERVICE_HOSTS.some((host) => host.test(url.host));
  if (known || ownersOrigins.includes(url.origin)) return undefined;
  return `${url.origin} is not a known push service. To allow it, start the hub with it in TMUSTER_PUSH_ORIGINS.`;
}
