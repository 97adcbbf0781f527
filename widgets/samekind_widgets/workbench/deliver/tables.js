import { button, setOptions } from "../../base/controls.js";
import { h, refill, sentence } from "../../base/dom.js";
import { part } from "../../base/part.js";
import { table } from "../../base/table.js";

const KINDS = { by: "By a column", sentiment: "By sentiment", together: "Themes together", means: "Mean of a rating" };
const PERIODS = ["", "day", "week", "month", "quarter", "year"].map((own) => [own, `By ${own || "a fitting period"}`]);
const EMPTY = {
  by: "Choose a column. The workbook and the report get this table too.",
  sentiment: "Sentiment is a ready codebook: positive, negative, neutral or mixed. You can correct it in Code.",
  together: "No text has two themes.",
  means: "Choose a column of ratings. The workbook and the report get this table too.",
};

export default part(({ el, send, follow }) => {
  const bar = h("div.bar", { style: { "flex-wrap": "wrap", margin: 0 } });
  const root = h("div.part.view", { tabIndex: -1 });
  el.append(root);
  // Selects are reused by label, since a new one would close while the user goes through it by keys.
  const selects = new Map();

  function select(label, options, value, act) {
    const own = selects.get(label) ?? h("select", { label, key: label, style: { "max-width": "220px" } });
    selects.set(label, own);
    own.onchange = () => act(own.value);
    setOptions(own, options, value);
    return own;
  }

  follow("state", ({ kind, kinds = [], columns = [], by = [], period, dated, rating, problem, table: figures }) => {
    function column(name, i) {
      const none = ["", name ? "(none)" : i ? "Add a column…" : "Choose a column…"];
      const free = columns.filter((own) => own === name || !by.includes(own));
      const choose = (own) => send("ask", { by: by.toSpliced(i, 1, own).filter(Boolean) });
      return select(`Column ${i + 1}`, [none, ...free], name, choose);
    }
    const [named, ratings] = [kinds.map((own) => [own, KINDS[own]]), [["", "Choose a column…"], ...columns]];
    refill(bar, [
      select("Kind of table", named, kind, (own) => send("kind", { kind: own })),
      kind === "by" && [
        (by.length < columns.length ? [...by, ""] : by).map(column),
        (dated || period) && select("Period", PERIODS, period, (own) => send("ask", { period: own || null })),
      ],
      kind === "means" && select("Column of ratings", ratings, rating, (own) => send("ask", { rating: own })),
    ]);
    const isBare = kind === "by" && !columns.length;
    const empty = h("div.empty", [
      h("p", isBare ? "The file has no other column to make a table by." : (EMPTY[kind] ?? "Counting…")),
      kind === "sentiment" && button("Add sentiment", () => send("tone")),
    ]);
    refill(root, bar, problem ? h("p.problem", sentence(problem)) : figures ? table(figures, KINDS[kind]) : empty);
  });
});
