/** Writes times and counts for people. */

/** Puts gpu-2 before gpu-10. */
export const { compare } = new Intl.Collator(undefined, { numeric: true });

export function duration(ms: number): string {
  const seconds = Math.max(1, Math.round(ms / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const CLOCK = new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

/** The time of day, with the date unless that is today. */
export function moment(at: number): string {
  return (new Date(at).toDateString() === new Date().toDateString() ? CLOCK : DAY).format(at);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function gigabytes(bytes: number): string {
  const count = bytes / 2 ** 30;
  return `${count.toFixed(count < 10 ? 1 : 0)} GB`;
}

export function compact(count: number): string {
  return count.toLocaleString("en", { notation: "compact" }).replace("K", "k");
}
