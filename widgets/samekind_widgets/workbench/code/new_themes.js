function render({ model, el }) {
  const list = h("ul", { className: "samekind-list", label: "Suggested themes" });
  el.append(h("div", { className: "samekind-part samekind-view", tabIndex: -1 },
    h("p", { className: "samekind-quiet" }, "Groups among the texts that fit no theme well. Name one, and add it."), list));

  function item({ name, size, keywords, examples }, i) {
    const add = () => field.value.trim() && model.send({ action: "add", name: field.value, examples });
    const field = h("input", { type: "text", dir: "auto", className: "samekind-grow", key: name, label: `Name of suggestion ${i + 1}`, defaultValue: name, onkeydown: onEnter(add) });
    return h("li", { className: "samekind-code-item" },
      h("div", { className: "samekind-bar" }, field,
        h("span", { className: "samekind-quiet samekind-number" }, counted(size, "row")),
        h("button", { key: `add ${name}`, label: `Add theme ${i + 1}`, onclick: add }, "Add theme")),
      h("p", { className: "samekind-quiet samekind-cut", dir: "auto" }, keywords),
      ...examples.map((text) => h("p", { className: "samekind-code-example samekind-clamp", dir: "auto", title: text }, text)));
  }

  return following(model, "state", () => {
    const { found } = model.get("state");
    refill(list, found?.length ? found.map(item) : [h("li", { className: "samekind-empty" }, found ? "Too few texts are left over to suggest a theme." : "Looking…")]);
  });
}

export default { render };
