import { button, ghost, iconButton } from "../../base/controls.js";
import { aroundClause, commas, h, quiet, refill, refillList, sentence, tally, themeName } from "../../base/dom.js";
import { part } from "../../base/part.js";

const ONE_GROUP =
  "Each text is in one group. With a codebook it can have several themes, and the shares get intervals.";
const UNCORRECTED = "These shares count the model's mistakes too. An audit corrects them, and gives intervals.";

const percent = (share) => `${(100 * share).toFixed(1)}%`;

export default part(({ model, el, send, follow }) => {
  const [figures, side] = [h("div.view"), h("div.view")];
  const list = h("ul.list.shares-list", { label: "Shares", onkeydown: onArrow });
  const quoted = h("ul.list", { label: "Quotes" });
  el.append(h("div.part.shares", { tabIndex: -1 }, figures, side));
  // The rows in the order in which they were first shown, so that a star moves none under the pointer.
  let [order, orderOf] = [[], null];

  function onArrow(event) {
    const { previousSibling, nextSibling } = event.target.closest("li");
    const next = { ArrowUp: previousSibling, ArrowDown: nextSibling, Home: list.firstChild, End: list.lastChild };
    if (event.key in next) event.preventDefault();
    next[event.key]?.firstChild.focus();
  }

  function line({ name, short, depth, rows, share, low, high, colour }, i, all) {
    const isChosen = name === model.get("state").chosen;
    const cells = [
      h(all[i + 1]?.depth > depth ? "b.cut" : "span.cut", { dir: "auto" }, short),
      h("span.shares-bar", low !== null && h("i")),
      h("b.number", percent(share)),
      tally(low !== null && `${percent(low).slice(0, -1)} to ${percent(high)}`),
      tally(commas(rows)),
    ];
    const properties = { key: name, title: name, tabIndex: isChosen ? 0 : -1, ariaCurrent: isChosen ? "true" : null };
    const style = { "--depth": depth, "--share": share, "--low": low, "--high": high, "--colour": colour };
    return h("li", { style }, [ghost(cells, () => send("open", { name }), properties)]);
  }

  function quote({ row, text, clause, starred }, i) {
    const { chosen: theme, groups } = model.get("state");
    const starring = { key: `star ${row}`, title: "Always quote it in the report", ariaPressed: `${starred}` };
    const vetoing = { key: `veto ${row}`, title: "Never quote it" };
    const star = iconButton(
      "star",
      `Star quote ${i + 1}`,
      () => send("star", { theme, row, starred: !starred }),
      starring,
    );
    const veto = iconButton("close", `Never use quote ${i + 1}`, () => send("veto", { theme, row }), vetoing);
    return h("li.shares-quote", h("p", { dir: "auto" }, aroundClause(text, clause)), !groups && [star, veto]);
  }

  const notice = (text, verb, view) =>
    h("div.notice", [h("span.grow", text), button(verb, () => send("code", { view }), { key: "notice" })]);

  follow("state", ({ problem, rows, about, interval, corrected, groups, alone, chosen, quotes, more }) => {
    if (!rows) {
      refill(figures, h(problem ? "p.problem" : "p.empty", sentence(problem ?? "Counting…")));
      return refill(side);
    }
    figures.style.setProperty("--most", `${Math.max(1e-9, ...rows.map((own) => own.high ?? own.share))}`);
    figures.classList.toggle("samekind-shares-plain", !corrected);
    const headings = [groups ? "Group" : "Theme", "", "Share", corrected ? interval : "", "Rows"];
    refill(list, rows.map(line));
    refill(figures, [
      groups ? alone && notice(ONE_GROUP, "Go to Code", null) : !corrected && notice(UNCORRECTED, "Audit…", "Audit"),
      h("div.shares-head.quiet", { ariaHidden: "true" }, ...headings.map((text) => h("span", text))),
      list,
      quiet(sentence(about)),
    ]);

    if (orderOf !== chosen) [order, orderOf, quoted.scrollTop] = [[], chosen, 0];
    order = [...new Set([...order, ...quotes.map((own) => own.row)])];
    const sorted = quotes.toSorted((a, b) => order.indexOf(a.row) - order.indexOf(b.row));
    refillList(quoted, sorted.map(quote), "No text has this theme.");
    quoted.tabIndex = groups ? 0 : -1;
    refill(side, [
      h("h3", themeName(chosen)),
      quiet(groups ? "Its most typical texts." : "Star the quotes that the report should have."),
      quoted,
      more && button("More quotes", () => send("more"), { key: "more" }),
    ]);
  });
});
