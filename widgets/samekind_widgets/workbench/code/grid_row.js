// A response's themes in the grid: as they are shown, and as they are edited.

import { button, iconButton, primary, select, setOptions } from "../../base/controls.js";
import { bar, bdi, h, quiet, refill } from "../../base/dom.js";
import { themeFinder } from "./theme_finder.js";

// The user's own theme is solid, and any other is dashed.
export function chip({ name, short = name, colour = "var(--sk-muted)", own = false, sentiment = null, toned = false }) {
  const title = own ? `${name}: yours` : `${name}: not confirmed`;
  const properties = { title, class: own ? "grid-own" : undefined, style: { "--colour": colour } };
  const tone = toned ? h("b", bdi(sentiment)) : h("i.quiet", { title: "The model's sentiment" }, bdi(sentiment));
  return h("span.grid-chip", properties, bdi(short), sentiment && [" · ", tone]);
}

// Return a form that edits these themes. It calls `save` with their names, those that are new, and
// the sentiments that were changed.
export function rowEditor(first, state, save, cancel) {
  let themes = first;
  const sentiments = new Map();
  const [list, hint] = [h("ul"), quiet({ role: "status" })];
  const finder = themeFinder("Add a theme", () => state().themes, take);
  const confirm = primary("Confirm", () => {
    if (finder.input.value.trim()) return ask("Press Enter to add the theme that you typed, or clear it.");
    const names = (isNew) => themes.flatMap((own) => (Boolean(own.isNew) === isNew ? own.name : []));
    const changed = [...sentiments].filter(([name]) => names(false).includes(name));
    save({ themes: names(false), new: names(true), sentiments: Object.fromEntries(changed) });
  });
  const buttons = bar(confirm, button("Cancel", cancel));
  const element = h("div.grid-editor", { onkeydown, tabIndex: -1 }, list, finder.element, buttons, hint);

  function take(match) {
    const others = state().several ? themes.filter((own) => own.name !== match.name) : [];
    themes = [...others, { ...match, own: true }];
    draw();
  }

  function onkeydown(event) {
    if (event.isComposing || event.repeat) return;
    if (event.key === "Escape") cancel();
    else if (event.key === "Enter" && event.target === finder.input) confirm.click();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function item(theme) {
    const { name, sentiment } = theme;
    const { short, colour, given } = state().themes.find((own) => own.theme === name) ?? {};
    const tone = select((value) => sentiments.set(name, value || null), {
      key: `tone ${name}`,
      label: `Sentiment of ${name}`,
    });
    setOptions(tone, [["", "as the model says"], ...state().sentiments], sentiments.get(name) ?? sentiment ?? "");
    const remove = iconButton("close", `Remove ${name}`, () => {
      themes = themes.filter((own) => own !== theme);
      draw();
      finder.input.focus();
    });
    return h(
      "li",
      chip({ ...theme, short, colour, sentiment: null }),
      remove,
      given && state().sentiments.length > 0 && tone,
    );
  }

  function ask(text) {
    hint.textContent = text;
    finder.input.focus();
  }

  const draw = () => refill(list, themes.map(item));
  draw();
  return { element, ask, focus: () => finder.input.focus(), isChanged: () => themes !== first || sentiments.size > 0 };
}
