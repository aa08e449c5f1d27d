/** Keeps values in this browser across reloads. */

const PREFIX = "tmuster:";
/** Drafts of sessions that are long gone would otherwise pile up. */
const KEEP_MS = 90 * 24 * 3600 * 1000;

function read(name: string): { at: number; value: unknown } | null {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null") as ReturnType<typeof read>;
  } catch {
    return null;
  }
}

export function recall<T>(name: string, fallback: T): T {
  return (read(name)?.value as T | undefined) ?? fallback;
}

/** `undefined` forgets. False when storage is full or switched off. */
export function remember(name: string, value: unknown): boolean {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, JSON.stringify({ at: Date.now(), value }));
    return true;
  } catch {
    return false;
  }
}

export function namesUnder(start: string): string[] {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX + start))
      .map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

export function forgetOld(): void {
  for (const name of namesUnder("")) if (Date.now() - (read(name)?.at ?? 0) > KEEP_MS) remember(name, undefined);
}
