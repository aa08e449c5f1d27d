/** Gemini CLI shows three of a question's options at a time, in a pane of any height. The transcript has them all. */
import type { Option } from "../../../shared/model/prompt.ts";
import type { Background, Dialog } from "../adapter.ts";
import { type Json, objects, string } from "../json.ts";
import { numbered, questionsIn, unwrap } from "../menu.ts";
import { letters } from "../recognition.ts";

const ALL = "All of the above";
const CUSTOM = "Enter a custom value";
/** The last option of a list of tick boxes has no number. */
const ITEM = /^([❯ ]) (?: ?(\d+)\. +(?:\[(.)\] ?)?(.*)| +(Done))$/;

interface Shown {
  index: number;
  pointed: boolean;
  ticked: boolean;
  text: string;
}

function optionsOf({ options, multiSelect, placeholder }: Json): Omit<Option, "id">[] {
  const checked = multiSelect ? false : undefined;
  const given = objects(options).map(({ label, description }) => ({
    label: string(label) ?? "",
    description: string(description) || undefined,
    checked,
  }));
  return [
    ...given,
    ...(multiSelect && given.length > 1 ? [{ label: ALL, checked }] : []),
    { label: string(placeholder) || CUSTOM, takesText: true },
    ...(multiSelect ? [{ label: "Done" }] : []),
  ].map((option) => ({ ...option, effect: "choice" }));
}

function shownIn(list: string[]): Shown[] {
  const shown: Shown[] = [];
  for (const row of list) {
    const [, pointer, number, tick = " ", text = "", done] = ITEM.exec(row) ?? [];
    const last = shown.at(-1);
    const index = number ? Number(number) - 1 : (last?.index ?? NaN) + 1;
    if (pointer) shown.push({ index, pointed: pointer === "❯", ticked: tick !== " ", text: done ?? text });
    else if (last) last.text = unwrap([last.text, row]);
  }
  return shown;
}

/** What has scrolled out of sight stays as it was last seen, but "All of the above" flips every box. */
function withScreen(known: Omit<Option, "id">[], fresh: Omit<Option, "id">[], shown: Shown[]): Omit<Option, "id">[] {
  const all = fresh.findIndex(({ label }, index) => label === ALL && fresh[index + 1]?.takesText);
  const allShown = shown.find(({ index }) => index === all);
  const flipped = allShown?.ticked || (allShown?.pointed && known[all]?.checked) ? allShown.ticked : undefined;
  const options = fresh.map((option, index) => {
    const now = shown.find((one) => one.index === index);
    if (option.takesText) {
      if (!now) return known[index] ?? option;
      return letters(now.text) === letters(option.label) ? option : { label: now.text, effect: option.effect };
    }
    return option.checked === undefined
      ? option
      : { ...option, checked: now?.ticked ?? flipped ?? known[index]?.checked };
  });
  const every = options.slice(0, all).every(({ checked }) => checked);
  return options.map((option, index) => (index === all && !allShown ? { ...option, checked: every } : option));
}

/** `rows` are those of the dialog's box. The call must agree with all that they show. */
export function readQuestion(rows: string[], { calls, before }: Background): Dialog | undefined {
  const scrolls = rows.includes("▲");
  const top = scrolls ? rows.lastIndexOf("▲") + 1 : rows.findLastIndex((row) => ITEM.exec(row)?.[2] === "1");
  const shown = shownIn(rows.slice(top, rows.indexOf(scrolls ? "▼" : "", top)));
  const above = letters(rows.slice(0, top).join(""));
  const matches = questionsIn(calls)
    .map((asked) => ({ question: string(asked.question) ?? "", options: optionsOf(asked) }))
    .filter(({ question }) => above.includes(letters(question)))
    .filter(({ options }) =>
      shown.every(({ index, text }) => {
        const option = options[index];
        return option && (option.takesText || letters(text).startsWith(letters(option.label)));
      }),
    );
  const [match, rival] = matches;
  const pointed = shown.find((one) => one.pointed);
  if (!match || rival || !pointed) return undefined;
  const { question, options } = match;
  const known = before?.question === question ? before.options : options;
  return {
    kind: "question",
    question,
    options: numbered(withScreen(known, options, shown)),
    highlighted: pointed.index,
  };
}
