const ASIDE = -2;

function render({ model, el }) {
  // By serial, so that Back finds a list's ticks and its place as she left them.
  const states = new Map();
  let state = null;
  const send = (action, fields) => model.send({ action, ...fields });
  const head = h("div");
  const list = h("div", { className: "samekind-list", onscroll: () => list.offsetParent && (state.top = list.scrollTop) });
  const target = h("select", { className: "samekind-grow", label: "Group to move to", onchange: showTicks });
  const name = h("input", { type: "text", className: "samekind-grow", placeholder: "Its name", label: "Name of the new group", dir: "auto" });
  const move = h("button", { className: "samekind-primary", onclick: () => moveTo(target.value === "" ? name.value.trim() || null : Number(target.value)) });
  const aside = h("button", { onclick: () => moveTo(ASIDE), title: "Take them out of the groups and the base. For junk, such as “n/a”." }, "Set aside");
  const follow = h("input", { type: "checkbox", onclick: () => (state.follow = follow.checked) });
  const foot = h("div", { className: "samekind-texts-foot" },
    h("div", { className: "samekind-bar" }, target, name),
    h("label", { className: "samekind-check" }, follow, "Texts like them follow"),
    h("div", { className: "samekind-bar" }, move, h("span", { className: "samekind-grow" }), aside));
  name.onkeydown = onEnter(() => move.click());
  const root = h("div", { className: "samekind-part samekind-texts", tabIndex: -1 }, head, list, foot);
  el.append(root);

  function moveTo(to) {
    send("move", { serial: model.get("listing").serial, everything: state.everything, toggled: [...state.toggled], to, followers: follow.checked });
    name.value = "";
    root.focus({ preventScroll: true });
    tickAll(false);
  }

  function tickAll(everything) {
    Object.assign(state, { everything, toggled: new Set() });
    show();
  }

  function showTicks() {
    const { total = 0 } = model.get("listing");
    const n = state.everything ? total - state.toggled.size : state.toggled.size;
    move.textContent = `Move ${counted(n, "text")}`;
    // Unless she says otherwise, texts that she has unticked must not follow after all.
    follow.checked = state.follow ?? !(state.everything && state.toggled.size);
    foot.hidden = n <= 0;
    name.hidden = target.value !== "";
    const all = head.querySelector("[data-key=all]");
    if (all) Object.assign(all, { checked: n === total, indeterminate: n > 0 && n < total });
  }

  function line({ row, text, colour, group, about }, isOfOneGroup) {
    const tick = h("input", {
      type: "checkbox", key: `tick ${row}`, checked: state.toggled.has(row) !== state.everything,
      onclick() {
        if (!state.toggled.delete(row)) state.toggled.add(row);
        showTicks();
      },
    });
    return h("div", { className: "samekind-texts-item" },
      h("label", {}, tick, h("div", { className: "samekind-grow samekind-clamp", dir: "auto" }, text)),
      h("div", { className: "samekind-quiet" },
        !isOfOneGroup && dot(colour), !isOfOneGroup && h("bdi", { className: "samekind-cut" }, group),
        h("span", { className: "samekind-number" }, isOfOneGroup ? about : `\u00a0· ${about}`),
        h("button", { key: `open ${row}`, className: "samekind-link", title: "The whole text, and those like it", onclick: () => send("open", { row }) }, "Read")));
  }

  function titleOf({ title, group }) {
    if (group === null || group < 0) return h("h3", { className: "samekind-grow samekind-clamp samekind-texts-title" }, ...sentence(title));
    const rename = () => {
      if (box.value === box.defaultValue) return;
      box.defaultValue = box.value;
      send("rename", { group, name: box.value });
    };
    const box = h("input", {
      type: "text", key: `name ${group}`, className: "samekind-grow samekind-texts-name", label: "Name of the group",
      title: "Type to rename it", dir: "auto", defaultValue: title, onchange: rename, onkeydown: onEnter(rename),
    });
    return box;
  }

  function show() {
    const listing = model.get("listing");
    const { serial, about, whole, group, subgroup, items = [], groups = [], total = 0, doubtful_first } = listing;
    if (!serial) return;
    if (!states.has(serial))
      states.set(serial, { top: 0, everything: listing.ticked === "all", toggled: new Set() });
    state = states.get(serial);
    // A tick goes with its text, if that has left the list.
    for (const row of state.toggled) if (!state.everything && !doubtful_first && !items.some((item) => item.row === row)) state.toggled.delete(row);
    const page = (more, first) => () => send("page", { more, doubtful_first: first });
    refill(head, [
      h("div", { className: "samekind-bar" },
        iconButton("back", "Back", () => send("back")), titleOf(listing),
        group !== null && group >= 0 && h("button", { key: "split", title: "Cut the group in two", onclick: () => send("split", { group }) }, "Split"),
        subgroup !== null && h("button", { key: "promote", title: "Make it a group of its own. Texts like it follow.", onclick: () => send("promote", { subgroup }) }, "Make a group")),
      about && h("p", { className: "samekind-quiet samekind-clamp" }, ...sentence(about)),
      whole && h("div", { className: "samekind-texts-whole samekind-passage", dir: "auto", tabIndex: 0 }, whole),
      total && h("div", { className: "samekind-bar samekind-texts-all" },
        h("label", { className: "samekind-check" }, h("input", { type: "checkbox", key: "all", onclick: (event) => tickAll(event.target.checked) }),
          `All ${total.toLocaleString("en")}`),
        subgroup !== null && h("button", { key: "move", className: "samekind-ghost", onclick: () => (tickAll(true), target.focus()) }, "Move…"),
        h("span", { className: "samekind-grow" }),
        h("button", { key: "order", className: "samekind-ghost", ariaPressed: `${doubtful_first}`, onclick: page(false, !doubtful_first) }, "Doubtful first")),
    ].filter(Boolean));
    const more = h("div", { className: "samekind-bar" }, h("button", { key: "more", className: "samekind-grow samekind-ghost", onclick: page(true, doubtful_first) }, "List more"));
    const { top } = state;
    refill(list, [...items.map((item) => line(item, group !== null || subgroup !== null)), ...(items.length < total ? [more] : [])]);
    setOptions(target, [["", "To a new group"], ...groups.map(([n, text]) => [n, `To ${text}`])]);
    showTicks();
    list.scrollTop = top;
  }

  // The list takes the tree's place, and the focus goes from one to the other.
  let opener = null;
  const showing = new ResizeObserver(() => {
    const side = el.parentElement;
    const isLost = !side?.closest(".samekind-workbench")?.querySelector(":focus")?.offsetParent;
    if (el.offsetParent && opener === null) {
      opener = side.querySelector('.samekind-tree [tabindex="0"].samekind-tree-name')?.dataset.key ?? "";
      if (isLost) head.querySelector("button")?.focus({ preventScroll: true });
    } else if (!el.offsetParent && opener !== null) {
      if (isLost) (side.querySelector(`[data-key="${opener}"]`) ?? side.querySelector(".samekind-tree"))?.focus({ preventScroll: true });
      opener = null;
    }
  });
  showing.observe(el);
  const unfollow = following(model, "listing", show);
  return () => {
    unfollow();
    showing.disconnect();
  };
}

export default { render };
