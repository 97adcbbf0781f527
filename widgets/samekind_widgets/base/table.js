import { bdi, h, quiet, sentence, themeName } from "./dom.js";

const heading = (text, span) => h("th", { scope: span ? "colgroup" : "col", colSpan: span ?? 1 }, bdi(text));

// One heading for each run of equal names.
function spanning(name, i, names) {
  const end = names.findIndex((other, j) => j > i && other !== name);
  return name !== names[i - 1] && heading(name, (end < 0 ? names.length : end) - i);
}

const cell = (text) => h(/\p{L}{3}/u.test(text) ? "td.table-words" : "td", bdi(text));

// Lay out what `as_table` returns. It scrolls within its place, and the note on it stays below.
export function table({ corner, head, rows, about }, label) {
  const upper = head.slice(0, -1).map((names) => h("tr", h("td"), names.map(spanning)));
  const lowest = [corner || "Name", ...head.at(-1)].map((name) => heading(name));
  const lines = rows.map(([name, ...cells]) => h("tr", h("th", { scope: "row" }, themeName(name)), cells.map(cell)));
  const whole = h("table", h("thead", upper, h("tr", lowest)), h("tbody", lines));
  const scrolling = h("div", { tabIndex: 0, key: label, role: "region", label }, whole);
  return h("div.table", scrolling, about && quiet(sentence(about)));
}
