function render({ model, el }) {
  const bar = h("div", { className: "samekind-part samekind-tabs", role: "group", label: "Views" });
  el.append(bar);
  const tab = (name) =>
    h("button", { key: `view ${name}`, ariaCurrent: name === model.get("chosen") ? "true" : null, onclick: () => model.send({ action: "choose", name }) }, name);
  return following(model, "chosen", () => refill(bar, model.get("names").map(tab)));
}

export default { render };
