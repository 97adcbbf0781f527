const KINDS = { by: "By a column", sentiment: "By sentiment", together: "Themes together", means: "Mean of a rating" };
const PERIODS = [["", "By a fitting period"], ...["day", "week", "month", "quarter", "year"].map((own) => [own, `By ${own}`])];
const EMPTY = {
  by: "Choose a column. The workbook and the report get this table too.",
  sentiment: "Sentiment is a ready codebook: positive, negative, neutral or mixed. You can correct it in Code.",
  together: "No text has two themes.",
  means: "Choose a column of ratings. The workbook and the report get this table too.",
};

function render({ model, el }) {
  const send = (action, fields) => model.send({ action, ...fields });
  const bar = h("div", { className: "samekind-bar", style: { "flex-wrap": "wrap", margin: 0 } });
  const part = h("div", { className: "samekind-part samekind-view", tabIndex: -1 });
  el.append(part);
  // They are kept, since one that is made anew would shut while she goes through it by keys.
  const selects = new Map();

  function select(label, options, value, act) {
    if (!selects.has(label)) selects.set(label, h("select", { label, key: label, style: { "max-width": "220px" } }));
    const own = Object.assign(selects.get(label), { onchange: () => act(own.value) });
    setOptions(own, options, value);
    return own;
  }

  return following(model, "state", () => {
    const { kind, kinds = [], columns = [], by = [], period, dated, rating, problem, table: figures } = model.get("state");
    const named = (names) => names.map((name) => [name, name]);
    const column = (name, i) => select(`Column ${i + 1}`,
      [["", name ? "(none)" : i ? "Add a column…" : "Choose a column…"], ...named(columns.filter((own) => own === name || !by.includes(own)))], name,
      (chosen) => send("ask", { by: by.toSpliced(i, 1, chosen).filter(Boolean) }));
    refill(bar, [
      select("Kind of table", kinds.map((own) => [own, KINDS[own]]), kind, (own) => send("kind", { kind: own })),
      ...(kind === "by" ? [...by, ...(by.length < columns.length ? [""] : [])].map(column) : []),
      kind === "by" && (dated || period) && select("Period", PERIODS, period, (own) => send("ask", { period: own || null })),
      kind === "means" && select("Column of ratings", [["", "Choose a column…"], ...named(columns)], rating, (own) => send("ask", { rating: own })),
    ].filter(Boolean));
    const empty = h("div", { className: "samekind-empty" },
      h("p", {}, kind === "by" && !columns.length ? "The file has no other column to make a table by." : EMPTY[kind] ?? "Counting…"),
      kind === "sentiment" && h("button", { style: { "margin-top": "10px" }, onclick: () => send("tone") }, "Add sentiment"));
    refill(part, [bar, problem ? h("p", { className: "samekind-problem" }, ...sentence(problem)) : figures ? table(figures, KINDS[kind]) : empty]);
  });
}

export default { render };
