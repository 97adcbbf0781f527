// A field in which typing finds a theme, or names a new one.

import { textBox } from "../../base/controls.js";
import { fill, h, icon, sentence, themeName } from "../../base/dom.js";

const N_FOUND = 8;

function folded(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.replace(/\s*>\s*/g, " > ").trim();
}

// The themes that have all the typed words: by their own name's start, then by any word's, and so on.
function matching(themes, typed) {
  const query = folded(typed);
  const hasAll = (text) => query.split(/\s+/).every((word) => text.includes(word));
  const ranked = ({ theme, description }) => {
    const [name, own] = [folded(theme), folded(theme.split(" > ").at(-1))];
    const starts = [own === query || name === query, own.startsWith(query), ` ${name}`.includes(` ${query}`)];
    return { name: theme, rank: [...starts, hasAll(name), hasAll(folded(description))].indexOf(true) };
  };
  const found = themes.flatMap((own) => (own.given ? ranked(own) : [])).filter(({ rank }) => rank >= 0);
  found.sort((a, b) => a.rank - b.rank);
  const isTaken = found[0]?.rank === 0 || themes.some((own) => folded(own.theme) === query);
  return [...found.slice(0, N_FOUND), ...(isTaken ? [] : [{ name: typed.trim(), isNew: true }])];
}

// Return the field and its `element`. Enter or a click empties it and calls `take({name, isNew})`.
export function themeFinder(label, themes, take) {
  let [found, current] = [[], 0];
  const id = `samekind-found-${Math.random().toString(36).slice(2)}`;
  const input = textBox({
    role: "combobox",
    label,
    ariaAutoComplete: "list",
    autocomplete: "off",
    placeholder: "Type a theme",
  });
  const list = h("ul.finder-found", { id, role: "listbox", label: "Themes found" });
  for (const name of ["input", "focus", "blur"]) input.addEventListener(name, () => show(0));
  input.addEventListener("keydown", onKey);
  input.setAttribute("aria-controls", id);
  list.onmousedown = (event) => event.preventDefault();

  function onKey(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.isComposing || event.keyCode === 229 || event.altKey || !found.length) return;
    if (event.key === "Enter") choose(found[current]);
    else if (step) show((current + found.length + step) % found.length);
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  function choose(match) {
    type("");
    take(match);
  }

  function type(text) {
    input.value = text;
    show(0);
  }

  function show(chosen) {
    found = input.value.trim() && input.matches(":focus") ? matching(themes(), input.value) : [];
    current = chosen;
    const item = (match, i) =>
      h(
        "li.cut",
        { id: `${id}-${i}`, role: "option", ariaSelected: `${i === current}`, onclick: () => choose(match) },
        [match.isNew ? [icon("plus"), sentence(` New theme “${match.name}”`)] : themeName(match.name)],
      );
    fill(list, found.map(item));
    list.hidden = !found.length;
    input.ariaExpanded = `${found.length > 0}`;
    if (found.length) input.setAttribute("aria-activedescendant", `${id}-${current}`);
    else input.removeAttribute("aria-activedescendant");
  }

  show(0);
  return { input, type, element: h("div.finder", input, list) };
}
