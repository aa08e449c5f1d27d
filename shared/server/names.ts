/** Numbering a name that is taken. */

/** The stem itself, or else `stem-2`, `stem-3` and so on. */
export function firstFree(stem: string, isTaken: (name: string) => boolean): string {
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = `${stem}-${number}`;
  return name;
}
