/** Turns an agent's Markdown into elements that can run nothing and fetch nothing. */
import DOMPurify from "dompurify";
import { Marked } from "marked";

/** The parser's time grows faster than its input, and no answer is this long. */
const PARSED_CHARS = 200_000;

const marked = new Marked({
  breaks: true,
  // With no HTML tokens, markup in the source stays text.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    image({ href, text, raw }) {
      const label = `Image: ${text || href}`;
      return this.link({ type: "link", raw, href, text: label, tokens: [{ type: "text", raw: label, text: label }] });
    },
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
  },
});

const TAGS = "a blockquote br code del em h1 h2 h3 h4 h5 h6 hr li ol p pre strong table tbody td th thead tr ul";

function parse(text: string): string | undefined {
  try {
    return text.length > PARSED_CHARS ? undefined : marked.parse(text, { async: false });
  } catch {
    // Thousands of nested quotes overflow the parser's stack.
    return undefined;
  }
}

export function render(text: string): DocumentFragment | HTMLElement {
  const html = parse(text);
  const fragment =
    html &&
    DOMPurify.sanitize(html, {
      ALLOWED_TAGS: TAGS.split(" "),
      ALLOWED_ATTR: ["href", "class", "align", "start"],
      ADD_URI_SAFE_ATTR: ["align", "start"],
      ALLOWED_URI_REGEXP: /^(?:https?:\/\/|mailto:)/i,
      RETURN_DOM_FRAGMENT: true,
    });
  if (!fragment) return Object.assign(document.createElement("p"), { className: "plain", textContent: text });
  for (const link of fragment.querySelectorAll("a")) {
    // The label may say anything, so the address shows on hover.
    if (link.href) Object.assign(link, { target: "_blank", rel: "noopener noreferrer", title: link.href });
    else link.replaceWith(...link.childNodes);
  }
  for (const item of fragment.querySelectorAll("li")) item.classList.toggle("task", /^\s*[☑☐] /.test(item.textContent));
  return fragment;
}
