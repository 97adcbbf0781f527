function render({ model, el }) {
  const send = (action) => () => model.send({ action });
  const part = h("div", { className: "samekind-part samekind-wave", tabIndex: -1 });
  el.append(part);

  return following(model, "state", () => {
    const { problem, example, name, rows, groups, changes, misfits, n_misfits: n } = model.get("state");
    if (problem) return refill(part, [h("p", { className: "samekind-problem samekind-grow" }, ...sentence(problem))]);
    if (!name) return refill(part, [h("div", { className: "samekind-empty samekind-grow" },
      h("p", {}, "Once rows are added, this shows what rose and fell, and which of them fit nothing."),
      example && h("button", { onclick: send("example") }, "Add the example's next month"))]);
    refill(part, [
      h("div", { className: "samekind-view" },
        h("h3", {}, ...sentence(`What changed with “${name}” (${counted(rows, "row")})`)),
        changes ? table(changes, "What changed") : h("p", { className: "samekind-empty" }, "None of its rows has an answer.")),
      h("div", { className: "samekind-view" },
        h("h3", {}, `${counted(n, "new text")} ${n === 1 ? "fits" : "fit"} no ${groups ? "group" : "theme well"}`),
        h("ul", { className: "samekind-list", tabIndex: n ? 0 : -1, key: "misfits", label: "Texts that fit nothing" }, ...misfits.map((text) => h("li", { dir: "auto" }, text))),
        n > 0 && h("button", { key: "see", onclick: send("misfits") }, groups ? "Sort them in Find " : "Look for new themes ", icon("next"))),
    ]);
  });
}

export default { render };
