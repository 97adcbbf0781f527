import { ghost, SEARCH_HELP, select, setOptions, textBox } from "../../base/controls.js";
import { bar, h, quiet } from "../../base/dom.js";
import { part } from "../../base/part.js";

export default part(({ el, send, follow, hear }) => {
  const label = "Search the texts";
  const query = textBox({
    type: "search",
    class: "grow",
    placeholder: label,
    label,
    title: SEARCH_HELP,
    onenter: search,
  });
  const how = select(chooseHow, { label: "Search by" });
  const column = select(chooseColumn, { label: "Filter by column" });
  const value = select(search, { label: "Value to filter for", hidden: true });
  const help = quiet(SEARCH_HELP);
  const options = h("div.search-options", { hidden: true }, how, column, value, help);
  const more = ghost("Options", toggleOptions, { ariaExpanded: "false" });
  setOptions(how, Object.entries({ "": "By words", meaning: "By meaning" }));
  const openEnd = select((open_end) => send("find_in", { open_end }), { label: "Open-end to find groups in" });
  el.append(h("div.part.search", { role: "search" }, openEnd, bar(query, more), options));

  const isFiltered = () => !value.hidden && value.selectedIndex > 0;

  function search() {
    const filter = isFiltered() ? { column: Number(column.value), value: value.value } : { column: null, value: null };
    send("search", { query: query.value, meaning: Boolean(how.value), ...filter });
  }

  function chooseHow() {
    help.textContent = how.value ? "The texts closest in meaning to a word or a sentence." : SEARCH_HELP;
    if (query.value) search();
  }

  function chooseColumn() {
    const wasFiltered = isFiltered();
    value.hidden = column.value === "";
    value.selectedIndex = 0;
    if (!value.hidden) send("values", { column: Number(column.value) });
    if (wasFiltered) search();
  }

  function toggleOptions() {
    options.hidden = !options.hidden;
    more.ariaExpanded = `${!options.hidden}`;
  }

  // The only message says to clear the search.
  hear(() => {
    [query.value, column.value, value.hidden] = ["", "", true];
  });
  follow("open_ends", ({ offered = [], chosen }) => {
    setOptions(openEnd, [["", "All open-ends"], ...offered], chosen);
    openEnd.hidden = !offered.length;
  });
  follow("columns", (names) => {
    setOptions(column, [["", "In all rows"], ...names.map((name, i) => [i, `Where ${name}`])]);
    column.hidden = !names.length;
  });
  follow("values", (values) => setOptions(value, [["", "is anything"], ...values.map((own) => [own, `is ${own}`])]));
});
