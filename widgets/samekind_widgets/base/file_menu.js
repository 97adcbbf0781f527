function render({ model, el }) {
  const button = h("button", { className: "samekind-cut", style: { "max-width": "240px" } });
  const menu = menuOf(button);
  el.append(withoutShortcuts(h("div", { className: "samekind-part", style: { margin: "2px" } }, button, menu)));

  const item = (label) => h("button", {
    className: "samekind-ghost",
    onclick() {
      if (!label.includes("/")) menu.hidePopover();
      model.send({ action: "choose", label });
    },
  }, h("bdi", {}, label));

  function show() {
    button.textContent = model.get("title");
    menu.replaceChildren(...model.get("labels").map(item));
    if (menu.matches(":popover-open")) menu.firstChild.focus();
  }

  const ends = ["title", "labels"].map((trait) => following(model, trait, show));
  return () => ends.forEach((end) => end());
}

export default { render };
