// Lay out what `as_table` returns. It scrolls within its place, and the note on it stays below.
function table({ corner, head, rows, about }, label) {
  const heading = (text, colSpan) => h("th", { scope: colSpan ? "colgroup" : "col", colSpan: colSpan ?? 1 }, h("bdi", {}, text));
  const spans = (names) => names.flatMap((name, i) => {
    const end = names.findIndex((other, j) => j > i && other !== name);
    return name === names[i - 1] ? [] : [heading(name, (end < 0 ? names.length : end) - i)];
  });
  const cell = (text) => {
    const kind = /▲$/.test(text) ? "higher" : /▼$/.test(text) ? "lower" : /\p{L}{3}/u.test(text) ? "words" : "figure";
    const [, figure, count, mark] = text.match(/^(.*?)( \([\d,]+\))?( ?[▲▼])?$/s);
    return h("td", { className: `samekind-table-${kind}` }, h("bdi", {}, figure), count && h("small", {}, count), mark);
  };
  return h("div", { className: "samekind-table" },
    h("div", { tabIndex: 0, key: label, role: "region", label },
      h("table", {},
        h("thead", {}, ...head.map((names, i) =>
          i < head.length - 1 ? h("tr", {}, h("td"), ...spans(names)) : h("tr", {}, heading(corner || "Name"), ...names.map((name) => heading(name))))),
        h("tbody", {}, ...rows.map(([name, ...cells]) => h("tr", {}, h("th", { scope: "row" }, themeName(name)), ...cells.map(cell)))))),
    about && h("p", { className: "samekind-quiet" }, ...sentence(about)));
}
