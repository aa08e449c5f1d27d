/** Reads JSON whose shape belongs to another program. A field of the wrong type reads as absent. */

export type Json = Record<string, unknown>;

export function object(value: unknown): Json {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Json) : {};
}

export function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function objects(value: unknown): Json[] {
  return list(value).map(object);
}

export function string(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function number(value: unknown): number {
  return typeof value === "number" && Number.isFinite(value) ? value : 0;
}

export function parseObject(text: string | undefined): Json | undefined {
  try {
    const value: unknown = JSON.parse(text ?? "");
    return object(value) === value ? (value as Json) : undefined;
  } catch {
    return undefined;
  }
}

/** The text of content that is a string, or a list of blocks of which some have `text`. */
export function textOf(content: unknown): string {
  return (
    string(content) ??
    objects(content)
      .flatMap((block) => string(block.text) ?? [])
      .join("\n")
  );
}

export function timeOf(record: Json): number | undefined {
  return Date.parse(string(record.timestamp) ?? "") || undefined;
}
