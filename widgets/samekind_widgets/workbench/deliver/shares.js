const percent = (share) => `${(100 * share).toFixed(1)}%`;

function render({ model, el }) {
  const send = (action, fields) => () => model.send({ action, ...fields });
  const [figures, side] = [0, 1].map(() => h("div", { className: "samekind-view" }));
  const list = h("ul", { className: "samekind-list samekind-shares-list", label: "Shares", onkeydown: onArrow });
  const quoted = h("ul", { className: "samekind-list", label: "Quotes" });
  el.append(h("div", { className: "samekind-part samekind-shares", tabIndex: -1 }, figures, side));
  // The rows in the order in which they were first shown, so that a star moves none under the pointer.
  let [order, orderOf] = [[], null];

  function onArrow(event) {
    const item = event.target.closest("li");
    const next = { ArrowUp: item.previousSibling, ArrowDown: item.nextSibling, Home: list.firstChild, End: list.lastChild }[event.key];
    if (next !== undefined) event.preventDefault();
    next?.firstChild.focus();
  }

  function line({ name, short, depth, rows, share, low, high, colour }, i, all) {
    const isChosen = name === model.get("state").chosen;
    const interval = low === null ? "" : `${percent(low).slice(0, -1)} to ${percent(high)}`;
    return h("li", { style: { "--depth": depth, "--share": share, "--low": low, "--high": high, "--colour": colour } },
      h("button", { key: name, className: "samekind-ghost", title: name, tabIndex: isChosen ? 0 : -1, ariaCurrent: isChosen ? "true" : null, onclick: send("open", { name }) },
        h(all[i + 1]?.depth > depth ? "b" : "span", { className: "samekind-cut", dir: "auto" }, short),
        h("span", { className: "samekind-shares-bar" }, low !== null && h("i")),
        h("b", { className: "samekind-number" }, percent(share)),
        h("span", { className: "samekind-quiet samekind-number" }, interval),
        h("span", { className: "samekind-quiet samekind-number" }, rows.toLocaleString("en"))));
  }

  function quote({ row, text, clause, starred }, i) {
    const { chosen: theme, groups } = model.get("state");
    return h("li", { className: "samekind-shares-quote" },
      h("p", { dir: "auto" }, ...aroundClause(text, clause)),
      !groups && iconButton("star", `Star quote ${i + 1}`, send("star", { theme, row, starred: !starred }), { key: `star ${row}`, title: "Always quote it in the report", ariaPressed: `${starred}` }),
      !groups && iconButton("close", `Never use quote ${i + 1}`, send("veto", { theme, row }), { key: `veto ${row}`, title: "Never quote it" }));
  }

  function show() {
    const { problem, rows, about, corrected, groups, chosen, quotes, more } = model.get("state");
    if (!rows) return refill(figures, [h("p", { className: problem ? "samekind-problem" : "samekind-empty" }, ...sentence(problem ?? "Counting…"))]), refill(side, []);
    const notice = (text, verb, view) => h("div", { className: "samekind-notice" }, h("span", { className: "samekind-grow" }, text), h("button", { key: "notice", onclick: send("code", { view }) }, verb));
    figures.style.setProperty("--most", Math.max(1e-9, ...rows.map((own) => own.high ?? own.share)));
    figures.classList.toggle("samekind-shares-plain", !corrected);
    refill(list, rows.map(line));
    refill(figures, [
      groups && model.get("state").alone && notice("Each text is in one group. With a codebook it can have several themes, and the shares get intervals.", "Go to Code", null),
      !groups && !corrected && notice("These shares count the model's mistakes too. An audit corrects them, and gives intervals.", "Audit…", "Audit"),
      h("div", { className: "samekind-shares-head samekind-quiet", ariaHidden: "true" },
        ...[groups ? "Group" : "Theme", "", "Share", corrected ? "90% interval" : "", "Rows"].map((text) => h("span", {}, text))),
      list,
      h("p", { className: "samekind-quiet" }, ...sentence(about)),
    ].filter(Boolean));

    if (orderOf !== chosen) [order, orderOf, quoted.scrollTop] = [[], chosen, 0];
    order = [...new Set([...order, ...quotes.map((own) => own.row)])];
    const sorted = quotes.toSorted((a, b) => order.indexOf(a.row) - order.indexOf(b.row));
    refill(quoted, sorted.length ? sorted.map(quote) : [h("li", { className: "samekind-empty" }, "No text has this theme.")]);
    quoted.tabIndex = groups ? 0 : -1;
    refill(side, [
      h("h3", {}, themeName(chosen)),
      h("p", { className: "samekind-quiet" }, groups ? "Its most typical texts." : "Star the quotes that the report should have."),
      quoted,
      more && h("button", { key: "more", onclick: send("more") }, "More quotes"),
    ].filter(Boolean));
  }

  return following(model, "state", show);
}

export default { render };
