// A response's themes in the grid: as they are shown, and as they are edited.

import { button, iconButton, primary, select, setOptions } from "../../base/controls.js";
import { bar, bdi, h, muted, quiet, refill } from "../../base/dom.js";

// The user's own theme is solid, and any other is dashed.
export function chip({ name, short = name, colour = "var(--sk-muted)", own = false, sentiment = null }) {
  const title = own ? `${name}: yours` : `${name}: not confirmed`;
  const properties = { title, class: own ? "grid-own" : undefined, style: { "--colour": colour } };
  return h("span.grid-chip", properties, bdi(short), sentiment && muted(" · ", bdi(sentiment)));
}

// Return a form that edits these themes, and calls `save(names, sentiments)` with the sentiments that changed.
export function rowEditor(first, state, save, cancel) {
  let themes = first;
  const sentiments = new Map();
  const list = h("ul");
  const add = select(() => {}, { label: "Add a theme" });
  const hint = quiet({ role: "status" });
  const changed = () => Object.fromEntries([...sentiments].filter(([name]) => themes.some((own) => own.name === name)));
  const names = () => themes.map((own) => own.name);
  const confirm = primary("Confirm", () => {
    take();
    save(names(), changed());
  });
  const element = h(
    "div.grid-editor",
    { onkeydown, tabIndex: -1 },
    list,
    add,
    bar(confirm, button("Cancel", cancel)),
    hint,
  );

  // Keys choose in a list as they go, so their choice is taken only on Enter or on leaving it.
  let isByKey = false;
  add.onpointerdown = () => (isByKey = false);
  add.onchange = () => isByKey || take();
  add.onblur = take;

  function take() {
    if (!add.value) return;
    themes = [...(state().several ? themes : []), { name: add.value, own: true }];
    draw();
  }

  function onkeydown(event) {
    isByKey = true;
    if (event.key === "Escape") cancel();
    else if (event.key === "Enter" && event.target === add) add.value ? take() : confirm.click();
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
    setOptions(tone, [["", "by the model"], ...state().sentiments], sentiments.get(name) ?? sentiment ?? "");
    const remove = iconButton("close", `Remove ${name}`, () => {
      themes = themes.filter((own) => own !== theme);
      draw();
      add.focus();
    });
    return h(
      "li",
      chip({ ...theme, short, colour, sentiment: null }),
      remove,
      given && state().sentiments.length > 0 && tone,
    );
  }

  function draw() {
    refill(list, themes.map(item));
    const others = state().themes.filter((own) => own.given && !names().includes(own.theme));
    const byOwnName = others.map(({ theme }) => [theme, theme.split(" > ").reverse().join(" ‹ ")]);
    setOptions(add, [["", state().several ? "Add a theme…" : "Choose a theme…"], ...byOwnName], "");
  }

  function ask() {
    hint.textContent = "Confirm or cancel this one first.";
    confirm.focus();
  }

  draw();
  return { element, ask, focus: () => add.focus(), isChanged: () => themes !== first || sentiments.size > 0 };
}
