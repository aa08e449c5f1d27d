/** An entry's id is its place in the transcript: the offset of its record, and its number within that record. */
import { ApiError } from "../../shared/api/error.ts";

export function entryId(tag: string, offset: number, index: number): string {
  return `${tag}-${offset.toString(36).padStart(8, "0")}-${index.toString(36).padStart(3, "0")}`;
}

export function offsetOf(tag: string, id: string): number {
  const [, idTag, offset] = /^([\da-f]{6})-([\da-z]{8})-[\da-z]{3,}$/.exec(id) ?? [];
  if (!offset) throw new ApiError(400, "bad_entry_id", "That is not the id of an entry.");
  if (idTag !== tag) throw new ApiError(409, "conversation_changed", "The session has moved to another conversation.");
  return parseInt(offset, 36);
}
