function render({ model, el }) {
  const send = (action, fields) => () => model.send({ action, ...fields });
  const list = h("ul", { className: "samekind-list", label: "Confused themes" });
  el.append(h("div", { className: "samekind-part samekind-view", tabIndex: -1 },
    h("p", { className: "samekind-quiet" }, "Themes that the model takes for each other. Click one to review its doubtful texts, or merge the two. Descriptions that tell them apart help too."), list));

  function item({ theme, other, texts }) {
    const link = (own) => h("button", { className: "samekind-link samekind-cut", key: `${own} of ${theme} ${other}`, title: `Review ${own}`, onclick: send("review", { theme: own, order: "doubtful" }) }, themeName(own));
    return h("li", { className: "samekind-code-item samekind-bar" },
      h("div", { className: "samekind-grow samekind-code-pair" }, link(theme), link(other)),
      h("span", { className: "samekind-quiet samekind-number" }, counted(texts, "text")),
      h("button", { key: `merge ${theme} ${other}`, label: `Merge ${theme} and ${other}`, onclick: send("merge", { themes: [theme, other] }) }, "Merge…"));
  }

  return following(model, "state", () => {
    const { pairs } = model.get("state");
    refill(list, pairs?.length ? pairs.map(item) : [h("li", { className: "samekind-empty" }, pairs ? "No two themes are taken for each other so far." : "Looking…")]);
  });
}

export default { render };
