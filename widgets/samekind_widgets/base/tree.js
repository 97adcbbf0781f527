// What the trees of groups and of themes share.

import { h, refill } from "./dom.js";

const LINE = ".samekind-tree-line";

export const toggle = (set, member) => set.delete(member) || set.add(member);

/**
 * Return a list, and a function that shows rows in it. `build(row)` makes a row's item, and is not
 * called again while the row is unchanged. A row that is an element is shown as it is.
 * The Tab key stops at one line, the up and down arrows go from line to line, and left and right fold.
 */
export function tree(label, build) {
  const list = h("ul.tree-list", { label, onkeydown: onArrow });
  list.addEventListener("focusin", () => makeCurrent(document.activeElement.closest(LINE)));
  let built = new Map();

  function makeCurrent(current) {
    if (!current) return;
    for (const control of list.querySelectorAll(`${LINE} > :is(button, input)`))
      control.setAttribute("tabindex", current.contains(control) ? "0" : "-1");
  }

  function onArrow(event) {
    const current = event.target.closest(LINE);
    if (!current) return;
    const all = [...list.querySelectorAll("button")].filter((own) => own.matches(".samekind-tree-name"));
    const at = all.findIndex((own) => current.contains(own));
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: all.length - 1 }[event.key];
    if (to !== undefined) all[to]?.focus();
    else if (!/^Arrow(Left|Right)$/.test(event.key)) return;
    else current.querySelector(`[aria-expanded="${event.key === "ArrowLeft"}"]`)?.click();
    event.preventDefault();
  }

  function showRows(rows, largest) {
    list.style.setProperty("--largest", `${Math.max(1, largest)}`);
    const keys = rows.map((row) => (row instanceof Node ? row : JSON.stringify(row)));
    built = new Map(keys.map((key, i) => [key, key instanceof Node ? key : (built.get(key) ?? build(rows[i]))]));
    refill(list, [...built.values()]);
    const current = list.querySelector(`${LINE} :focus`) ?? list.querySelector('[tabindex="0"]');
    makeCurrent(current?.closest(LINE) ?? list.querySelector(LINE));
  }

  return { list, showRows };
}
