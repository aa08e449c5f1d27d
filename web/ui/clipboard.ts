/** Copies text, on plain HTTP too, where `navigator.clipboard` does not exist. */

export function copy(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  };
  window.addEventListener("copy", fill, true);
  const copied = document.execCommand("copy");
  window.removeEventListener("copy", fill, true);
  // Safari runs the command only while something is selected.
  if (copied || !window.isSecureContext) return copied;
  void navigator.clipboard.writeText(text);
  return true;
}
