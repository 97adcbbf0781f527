// Up to so many groups, there is room to name the sub-groups under each while it is folded.
const FEW = 8;
// So few groups say little. Their sub-groups begin as part of the codebook, and unfolded if they fit.
const TOO_FEW = 3;
const LINES_IN_VIEW = 18;

function render({ model, el }) {
  const [ticked, flipped] = [new Set(), new Set()];
  // Lines by all that they show, so that an answer rebuilds only those that it changed.
  let lines = new Map();
  const send = (action, fields) => model.send({ action, ...fields });
  const number = h("input", { type: "number", min: 1, label: "Number of groups", oninput: showHead, onkeydown: onEnter(resize) });
  const set = h("button", { onclick: resize }, "Set");
  const merge = h("button", { onclick: mergeTicked });
  const more = menuButton("More for the groups", () => [
    ["Let the answers decide the number", () => send("resize", { n: null })],
    ["Use a language model…", () => send("model")],
    ["Pool answers with a colleague…", () => send("pool")],
  ]);
  const [finer, finerText] = [h("input", { type: "checkbox" }), h("span")];
  const withFiner = h("label", { className: "samekind-check" }, finer, finerText);
  const list = h("ul", { className: "samekind-tree-list", label: "Groups", onkeydown: onArrow });
  list.addEventListener("focusin", ({ target }) => makeCurrent(target.closest(".samekind-tree-line")));
  el.append(
    h("div", { className: "samekind-part samekind-tree", tabIndex: -1 },
      h("div", { className: "samekind-bar" },
        number, h("h3", {}, "groups"), set, h("span", { className: "samekind-grow" }), merge, more),
      list, withFiner,
      h("button", { className: "samekind-primary", onclick: () => send("codebook", { finer: finer.checked && !withFiner.hidden }) }, "Code with these groups ", icon("next"))),
  );

  function resize() {
    if (set.hidden) return;
    send("resize", { n: Number(number.value) });
    number.value = number.defaultValue;
    number.focus();
    showHead();
  }

  function mergeTicked() {
    send("merge", { groups: [...ticked] });
    ticked.clear();
    lines.clear();
    list.closest("[tabindex]").focus({ preventScroll: true });
    show();
  }

  // The Tab key stops at one line, and the arrow keys go from line to line.
  function makeCurrent(current) {
    for (const control of list.querySelectorAll("button, input")) control.tabIndex = current?.contains(control) ? 0 : -1;
  }

  function onArrow(event) {
    const all = [...list.querySelectorAll(".samekind-tree-name")];
    const line = event.target.closest(".samekind-tree-line");
    const at = all.findIndex((name) => line.contains(name));
    const fold = line.querySelector(`[aria-expanded="${event.key === "ArrowLeft"}"]`);
    if (/^Arrow(Left|Right)$/.test(event.key)) fold?.click();
    else if (/^(ArrowUp|ArrowDown|Home|End)$/.test(event.key))
      all[{ ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: all.length - 1 }[event.key]]?.focus();
    else return;
    event.preventDefault();
  }

  function named(key, name, size, largest, colour, title, onclick) {
    return h("button", { key, className: "samekind-tree-name samekind-ghost", title, onclick, style: { "--share": size / largest, "--colour": colour } },
      h("bdi", { className: "samekind-cut" }, name),
      h("span", { className: "samekind-quiet samekind-number" }, size.toLocaleString("en")));
  }

  function line({ group, colour, name, size, keywords, children, largest, isOpen, isPreviewed }) {
    const flip = (set) => set.delete(group) || set.add(group);
    const fold = iconButton("next", `Sub-groups of ${name}`, () => (flip(flipped), show()),
      { key: `fold ${group}`, title: "Sub-groups", ariaExpanded: `${isOpen}` });
    const tick = h("input", {
      type: "checkbox", key: `tick ${group}`, label: `Tick ${name}`, title: "Tick groups to merge them",
      checked: ticked.has(group), disabled: group < 0, style: { "--colour": colour },
      onclick: () => (flip(ticked), showHead()),
    });
    const child = (own) => h("li", { className: "samekind-tree-line" },
      named(`subgroup ${own.subgroup}`, own.name, own.size, largest, colour, own.name, () => send("open_subgroup", { subgroup: own.subgroup })));
    const preview = h("p", { className: "samekind-tree-preview samekind-quiet samekind-clamp", onclick: () => fold.click() },
      `${children.length} sub-groups: `, ...children.flatMap((own, i) => [i && " · ", h("bdi", {}, own.name)]).filter(Boolean));
    return h("li", {},
      h("div", { className: "samekind-tree-line" },
        children.length > 1 ? fold : h("span"), tick,
        named(`group ${group}`, name, size, largest, colour, `${name}\n${keywords}`, () => send("open", { group }))),
      children.length > 1 && (isOpen ? h("ul", {}, ...children.map(child)) : isPreviewed && preview));
  }

  function showHead() {
    set.hidden = number.value === number.defaultValue || number.value === "";
    merge.hidden = ticked.size === 0;
    merge.disabled = ticked.size < 2;
    merge.textContent = ticked.size < 2 ? "Tick another to merge" : `Merge ${ticked.size}`;
  }

  function show() {
    const rows = model.get("rows");
    const largest = Math.max(...rows.map((row) => row.size));
    for (const group of ticked) if (!rows.some((row) => row.group === group)) ticked.delete(group);
    const [nGroups, nFiner] = [rows.filter((row) => row.group >= 0).length, rows.flatMap((row) => row.children).length];
    const beginsOpen = nGroups <= TOO_FEW && nGroups + nFiner <= LINES_IN_VIEW;
    const shown = rows.map((row) => ({ ...row, largest, isOpen: flipped.has(row.group) !== beginsOpen, isPreviewed: rows.length <= FEW }));
    finerText.textContent = `Include the ${nFiner} sub-groups`;
    finer.defaultChecked = nGroups <= TOO_FEW;
    withFiner.hidden = rows.every((row) => row.children.length < 2);
    lines = new Map(shown.map((row) => [JSON.stringify(row), lines.get(JSON.stringify(row)) ?? line(row)]));
    refill(list, [...lines.values()]);
    makeCurrent((list.querySelector(":focus") ?? list.querySelector('[tabindex="0"]') ?? list.querySelector("input"))?.closest(".samekind-tree-line"));
    const isTyping = number.value !== number.defaultValue;
    number.defaultValue = nGroups || "";
    if (!isTyping) number.value = number.defaultValue;
    showHead();
  }

  return following(model, "rows", show);
}

export default { render };
