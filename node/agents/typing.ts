/** What typing through pastes has in common. */

/** Both CLIs swap a pasted image path for the image. A path that is cut in two stays text. */
export function splitImagePaths(text: string): string[] {
  return text.split(/(?<=\.)(?=(?:png|jpe?g|gif|webp|bmp|tiff?)\b)/i);
}

/** `/name`, but not a path such as `/etc/hosts`; or `!` for the shell. */
export function isSlashOrBang(text: string): boolean {
  return /^(!|\/[\w:-]+(\s|$))/.test(text);
}
