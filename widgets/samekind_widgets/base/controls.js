// Buttons, fields and menus.

import { fill, h, icon } from "./dom.js";
import { focus } from "./keys.js";

/** @type {Button} */
export const button = (content, onclick, more) => h("button", { onclick, ...more }, content);
/** @type {Button} */
export const primary = (content, onclick, more) => h("button.primary", { onclick, ...more }, content);
/** @type {Button} */
export const ghost = (content, onclick, more) => h("button.ghost", { onclick, ...more }, content);
/** @type {Button} */
export const link = (content, onclick, more) => h("button.link", { onclick, ...more }, content);
/** @type {(name: Parameters<typeof icon>[0], label: string, onclick?, more?: Parameters<Button>[2]) => Tags["button"]} */
export const iconButton = (name, label, onclick, more) =>
  h("button.ghost.square", { key: label, label, title: label, onclick, ...more }, icon(name));

/** @param {Properties<HTMLInputElement>} [more] */
export const textBox = (more) => h("input", { type: "text", dir: "auto", ...more });
/** @param {Properties<HTMLInputElement>} [more] */
export const checkbox = (more) => h("input", { type: "checkbox", ...more });
/** @param {Properties<HTMLInputElement>} [more] */
export const countBox = (more) =>
  h("input.count", { type: "number", min: "1", max: "100000", required: true, ...more });
/** @type {(choose: (value: string) => void, more?: Properties<HTMLSelectElement>) => HTMLSelectElement} */
export const select = (choose, more) => h("select", { onchange: ({ target }) => choose(target.value), ...more });

export const SEARCH_HELP = 'Matches whole words. You can also type: food OR meal, late NOT driver, park*, "next day".';

// Controls with a caption: above them in a `field`, beside them in a `check`.
export const field = (text, control) => h("label.field", text, control);
export const check = (...content) => h("label.check", content);

/**
 * Give a select these options, each a [value, text] pair or a text that is its own value.
 * Options that it has already are not replaced, which would close it if it is open.
 * @param {HTMLSelectElement} control
 */
export function setOptions(control, options, value = control.value) {
  const wanted = options.map((own) => (Array.isArray(own) ? own.slice(0, 2) : [own, own]).map(String));
  const present = [...control.options].map((own) => [own.value, own.textContent]);
  if (JSON.stringify(wanted) !== JSON.stringify(present))
    control.replaceChildren(...wanted.map(([own, text]) => new Option(text, own)));
  const at = wanted.findIndex(([own]) => own === `${value}`);
  control.selectedIndex = Math.max(0, at);
}

// Return an empty menu that `opener` opens. It is a popover, so no container can clip it.
export function menuOf(opener) {
  const menu = h("div.menu.raised", { popover: "auto", onkeydown: onKey, onbeforetoggle: place });
  menu.ontoggle = ({ newState }) => newState === "open" && focus(menu.firstChild);
  opener.popoverTargetElement = menu;

  function place() {
    const { right, top, bottom } = opener.getBoundingClientRect();
    const isUp = innerHeight - bottom < Math.min(top, 220);
    const [above, below] = isUp ? ["auto", `${innerHeight - top + 2}px`] : [`${bottom + 2}px`, "auto"];
    menu.style.inset = `${above} auto ${below} ${Math.max(4, right - 270)}px`;
    menu.style.maxHeight = `${Math.min(400, (isUp ? top : innerHeight - bottom) - 8)}px`;
  }

  function onKey(event) {
    const next = { ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key];
    if (event.key === "Escape") menu.hidePopover();
    else if (next) event.target[next]?.focus();
    else return;
    event.preventDefault();
  }

  return menu;
}

// A button that opens a menu of [text, action] pairs, which `items()` returns as it opens.
export function menuButton(label, items) {
  const opener = iconButton("more", label);
  const menu = menuOf(opener);
  const item = (own) => own && ghost(own[0], own[1]);
  menu.addEventListener("beforetoggle", ({ newState }) => newState === "open" && fill(menu, items().map(item)));
  // The menu closes before the action runs, since closing it moves the focus.
  menu.addEventListener("click", ({ target }) => target !== menu && menu.hidePopover(), true);
  return h("span", opener, menu);
}

// A menu that shows or hides each of the `offered()` columns, and calls `pick` with the new list.
export function columnMenu(label, offered, shown, pick) {
  const item = (name) =>
    shown().includes(name)
      ? [`Hide “${name}”`, () => pick(shown().filter((own) => own !== name))]
      : [`Show “${name}”`, () => pick([...shown(), name])];
  return menuButton(label, () => offered().map(item));
}
