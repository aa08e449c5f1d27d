/** The whole of one entry: its uncut text, its raw records and its images. */
import { realpath } from "node:fs/promises";
import { dirname, sep } from "node:path";
import { ApiError } from "../../shared/api/error.ts";
import type { Image } from "../../shared/api/operation.ts";
import type { EntryDetail } from "../../shared/model/entry.ts";
import { IMAGE_TYPE } from "../../shared/model/limits.ts";
import type { Item } from "./fold.ts";
import { present, readItem } from "./page.ts";
import { Source } from "./source.ts";
import type { Transcript } from "./transcript.ts";

const OUTPUT_FILE_BYTES = 8 * 1024 * 1024;

async function findItem(transcript: Transcript, id: string): Promise<Item> {
  const item = await readItem(transcript, id);
  if (!item) throw new ApiError(404, "no_entry", "The conversation has no such entry.");
  return item;
}

/** The path comes from the transcript, so it is followed only within the transcript's own folder. */
async function readOutputFile(transcript: Transcript, file: string): Promise<string | undefined> {
  const path = await realpath(file).catch(() => "");
  const folder = (await realpath(dirname(transcript.path))).replace(/\/subagents$/, "");
  if (!path.startsWith(folder + sep)) return undefined;
  const source = new Source([{ path }]);
  const size = await source.size();
  const text = (await source.read(0, Math.min(size, OUTPUT_FILE_BYTES))).toString();
  return size > OUTPUT_FILE_BYTES ? `${text}\n[The rest is in ${path}]` : text;
}

export async function readDetail(transcript: Transcript, id: string): Promise<EntryDetail> {
  const item = await findItem(transcript, id);
  const entry = present(item, true);
  if (entry.kind === "tool" && item.outputFile)
    entry.output = (await readOutputFile(transcript, item.outputFile)) ?? entry.output;
  const records = [];
  for (const { offset, end } of item.spans) {
    for await (const { text } of transcript.source.lines(offset, end)) if (text) records.push(text);
  }
  return { entry, records };
}

export async function readImage(transcript: Transcript, id: string, index: number): Promise<Image> {
  const image = (await findItem(transcript, id)).images[index];
  if (!image) throw new ApiError(404, "no_image", "The entry has no such image.");
  if (!IMAGE_TYPE.test(image.type)) throw new ApiError(415, "image_type", "Only PNG, JPEG, GIF and WebP are shown.");
  return { type: image.type, bytes: Buffer.from(image.base64, "base64") };
}
