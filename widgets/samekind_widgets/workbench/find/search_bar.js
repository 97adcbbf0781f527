const HELP = "Whole words. Also: food OR meal, late NOT driver, park*, \"next day\".";

function render({ model, el }) {
  const query = h("input", { type: "search", className: "samekind-grow", placeholder: "Search the texts", label: "Search the texts", title: HELP, dir: "auto", onkeydown: onEnter(search) });
  const how = h("select", { label: "Search by", onchange: () => (showHelp(), query.value && search()) });
  const column = h("select", { label: "Filter by column", onchange: chooseColumn });
  const value = h("select", { label: "Value to filter for", hidden: true, onchange: search });
  const help = h("p", { className: "samekind-quiet" });
  const options = h("div", { className: "samekind-search-options", hidden: true }, how, column, value, help);
  const more = h("button", { className: "samekind-ghost", ariaExpanded: "false", onclick: () => unfold(options.hidden) }, "Options");
  setOptions(how, [["", "By words"], ["meaning", "By meaning"]]);
  el.append(h("div", { className: "samekind-part samekind-search", role: "search" }, h("div", { className: "samekind-bar" }, query, more), options));

  function search() {
    const filter = value.hidden || !value.selectedIndex ? { column: null, value: null } : { column: Number(column.value), value: value.value };
    model.send({ action: "search", query: query.value, meaning: Boolean(how.value), ...filter });
  }

  function chooseColumn() {
    const wasFiltered = !value.hidden && value.selectedIndex > 0;
    value.hidden = column.value === "";
    value.selectedIndex = 0;
    if (!value.hidden) model.send({ action: "values", column: Number(column.value) });
    if (wasFiltered) search();
  }

  function unfold(isOpen) {
    options.hidden = !isOpen;
    more.ariaExpanded = `${isOpen}`;
  }

  function showHelp() {
    help.textContent = how.value ? "The texts closest in meaning to a word or a sentence." : HELP;
  }

  function clear() {
    query.value = column.value = "";
    value.hidden = true;
  }

  showHelp();
  model.on("msg:custom", clear);
  const ends = [
    following(model, "columns", () => {
      setOptions(column, [["", "In all rows"], ...model.get("columns").map((name, i) => [i, `Where ${name}`])]);
      column.hidden = column.length === 1;
    }),
    following(model, "values", () => setOptions(value, [["", "is anything"], ...model.get("values").map((own) => [own, `is ${own}`])])),
    () => model.off("msg:custom", clear),
  ];
  return () => ends.forEach((end) => end());
}

export default { render };
