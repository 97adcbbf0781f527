function render({ model, el }) {
  const send = (action, fields) => model.send({ action, ...fields });
  const quiet = (text) => h("p", { className: "samekind-quiet" }, text);
  const ask = () => budget.reportValidity() && send("answer", { budget: Number(budget.value) });
  const budget = h("input", { type: "number", min: 1, max: 100000, required: true, defaultValue: 100, onkeydown: onEnter(ask) });
  const [trust, names] = [h("div", { className: "samekind-trust" }), h("div")];
  el.append(h("div", { className: "samekind-part samekind-jobs", tabIndex: -1 },
    h("section", {}, h("h3", {}, "Let it answer"), quiet("It is checked on your own answers first. A run is one step to undo."),
      h("div", { className: "samekind-bar" },
        h("label", { className: "samekind-check" }, budget, "questions"), h("button", { onclick: ask }, "Let it answer")),
      trust),
    h("section", {}, h("h3", {}, "Names"), quiet("Suggestions only. Nothing changes but what you tick, and your own names stay."),
      h("div", { className: "samekind-bar" },
        h("button", { onclick: () => send("suggest", { subgroups: false }) }, "Suggest names"),
        h("button", { onclick: () => send("suggest", { subgroups: true }) }, "Name the sub-groups")),
      names)));

  function showNames() {
    const { subgroups, rows = [] } = model.get("suggested");
    const ticks = rows.map(() => h("input", { type: "checkbox", checked: !subgroups, onchange: showCount }));
    const ticked = () => rows.filter((_, i) => ticks[i].checked).map(({ name, suggested }) => [name, suggested]);
    const use = h("button", { className: "samekind-primary", onclick: () => send("use", { names: Object.fromEntries(ticked()), subgroups }) });
    function showCount() {
      const n = ticked().length;
      Object.assign(use, { disabled: !n, textContent: subgroups ? `Make ${counted(n, "group")} of them` : `Use ${counted(n, "name")}` });
    }
    const item = ({ name, suggested, description }, i) => h("div", { className: "samekind-jobs-item" },
      h("label", { className: "samekind-check" }, ticks[i],
        h("span", {}, h("b", {}, h("bdi", {}, suggested)), " ", h("span", { className: "samekind-quiet" }, "for “", h("bdi", {}, name), "”"))),
      description && h("p", { className: "samekind-quiet", dir: "auto" }, description));
    showCount();
    refill(names, rows.length ? [...rows.map(item), use] : []);
  }

  const showTrust = () => trust.replaceChildren(...model.get("records").map((record) => h("p", {}, record)));
  const ends = [following(model, "records", showTrust), following(model, "suggested", showNames)];
  return () => ends.forEach((end) => end());
}

export default { render };
