/** Shows in the tab's icon how many sessions need the user. */

/** Returns what puts the usual icon back. At 16 pixels there is room for the number alone. */
export function badge(count: number): () => void {
  const link = document.querySelector<HTMLLinkElement>("link[rel=icon]");
  if (!link || !count) return () => {};
  const usual = link.href;
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#f2a93b"/>` +
    `<text x="16" y="24" text-anchor="middle" font-family="sans-serif" font-size="23" font-weight="700" fill="#1c1c1e">` +
    `${count > 9 ? "9+" : count}</text></svg>`;
  link.href = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return () => (link.href = usual);
}
