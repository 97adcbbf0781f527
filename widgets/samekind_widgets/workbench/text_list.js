const ASIDE = -2;

function render({ model, el }) {
  let serial, everything, toggled;
  const head = h("div");
  const list = h("div", { className: "samekind-texts-list" });
  const target = h("select", { className: "samekind-grow", label: "Group to move to", onchange: showTicks });
  const name = h("input", { type: "text", className: "samekind-grow", placeholder: "Its name", label: "Name of the new group", dir: "auto" });
  const move = h("button", { onclick: () => moveTo(target.value === "" ? name.value.trim() || null : Number(target.value)) });
  const aside = h("button", { onclick: () => moveTo(ASIDE), title: "For junk, such as “n/a”" }, "Set aside");
  const foot = h("div", { className: "samekind-bar" }, move, target, name, aside);
  name.onkeydown = (event) => event.key === "Enter" && !event.isComposing && move.click();
  const root = h("div", { className: "samekind-part samekind-texts", tabIndex: -1 }, head, foot, list);
  el.append(root);

  function moveTo(to) {
    model.send({ action: "move", serial, everything, toggled: [...toggled], to });
    name.value = "";
    root.focus({ preventScroll: true });
    tickAll(false);
  }

  function tickAll(ticked) {
    [everything, toggled] = [ticked, new Set()];
    show();
  }

  function showTicks() {
    const { total = 0 } = model.get("listing");
    const n = everything ? total - toggled.size : toggled.size;
    move.textContent = `Move ${n.toLocaleString("en")} to`;
    move.disabled = aside.disabled = n === 0;
    name.hidden = target.value !== "";
    const all = head.querySelector("[data-key=all]");
    if (all) Object.assign(all, { checked: n === total, indeterminate: n > 0 && n < total });
  }

  function line({ row, text, colour, group, about }) {
    const tick = h("input", {
      type: "checkbox", key: `tick ${row}`, checked: toggled.has(row) !== everything,
      onclick() {
        if (!toggled.delete(row)) toggled.add(row);
        showTicks();
      },
    });
    return h("div", { className: "samekind-texts-item" },
      h("label", {}, tick,
        h("div", { className: "samekind-grow" },
          h("div", { className: "samekind-clamp", dir: "auto", title: text }, text),
          h("div", { className: "samekind-quiet" }, dot(colour), h("bdi", {}, group), ` · ${about}`))),
      h("button", {
        key: `open ${row}`, title: "The whole text, and its neighbours",
        onclick: () => model.send({ action: "open", row }),
      }, "Read"));
  }

  function show() {
    const listing = model.get("listing");
    const { title, whole, items = [], groups = [], total = 0, doubtful_first } = listing;
    if (listing.serial !== serial || !toggled) {
      [serial, everything] = [listing.serial, listing.ticked === "all"];
      toggled = new Set(listing.ticked === "first" ? [items[0]?.row] : []);
      list.scrollTop = 0;
    }
    const page = (more, first) => () => model.send({ action: "page", more, doubtful_first: first });
    refill(head, [
      h("div", { className: "samekind-texts-title samekind-clamp" }, title),
      whole && h("div", { className: "samekind-texts-whole samekind-passage", dir: "auto" }, whole),
      total && h("div", { className: "samekind-bar" },
        h("label", {}, h("input", { type: "checkbox", key: "all", onclick: (event) => tickAll(event.target.checked) }),
          ` All ${total.toLocaleString("en")}`),
        h("span", { className: "samekind-grow" }),
        h("button", { key: "order", ariaPressed: `${doubtful_first}`, onclick: page(false, !doubtful_first) }, "Doubtful first"),
        h("button", { key: "clear", onclick: () => model.send({ action: "clear" }) }, "Clear")),
    ].filter(Boolean));
    const more = h("button", { key: "more", onclick: page(true, doubtful_first) }, "List more");
    refill(list, [...items.map(line), ...(items.length < total ? [more] : [])]);
    const chosen = target.value;
    target.replaceChildren(new Option("a new group", ""), ...groups.map(([n, text]) => new Option(text, n)));
    target.value = groups.some(([n]) => `${n}` === chosen) ? chosen : "";
    foot.hidden = total === 0;
    showTicks();
  }

  return following(model, "listing", show);
}

export default { render };
