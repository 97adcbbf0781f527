const HEADINGS = ["Group", "Name", "Size", "Keywords", "Typical text", "Most doubtful text", ""];

function render({ model, el }) {
  const ticked = new Set();
  // Table rows by all that they show, so that an answer rebuilds only those that it changed.
  let lines = new Map();
  const send = (action, fields) => model.send({ action, ...fields });
  const filter = h("input", { type: "search", placeholder: "Filter groups", label: "Filter groups", oninput: show });
  const merge = h("button", { onclick: mergeTicked }, "Merge ticked");
  const number = h("input", { type: "number", min: 1, className: "samekind-groups-number", onkeydown: onEnter(resize) });
  const body = h("tbody");
  el.append(
    h("div", { className: "samekind-part samekind-groups", tabIndex: -1 },
      h("div", { className: "samekind-bar" },
        filter, merge, h("span", { className: "samekind-grow" }),
        h("label", { title: "Leave it empty to let the answers decide" }, "Number of groups ", number),
        h("button", { onclick: resize }, "Set")),
      h("div", { className: "samekind-groups-scroll" },
        h("table", {}, h("thead", {}, h("tr", {}, ...HEADINGS.map((text) => h("th", {}, text)))), body))),
  );

  function onEnter(act) {
    return (event) => event.key === "Enter" && !event.isComposing && act(event);
  }

  function resize() {
    send("resize", { n: number.value === "" ? null : Number(number.value) });
    number.value = "";
  }

  function mergeTicked() {
    send("merge", { groups: [...ticked] });
    ticked.clear();
    lines.clear();
    show();
  }

  function rename(input, group) {
    if (input.value === input.defaultValue) return;
    input.defaultValue = input.value;
    lines.clear();
    send("rename", { group, name: input.value });
  }

  function line({ group, colour, name, size, texts }) {
    const isGroup = group >= 0;
    const tick = h("input", {
      type: "checkbox", key: `tick ${group}`, label: `Tick group ${group}`,
      checked: ticked.has(group), disabled: !isGroup,
      onclick() {
        if (!ticked.delete(group)) ticked.add(group);
        merge.disabled = ticked.size < 2;
      },
    });
    const title = h("input", {
      type: "text", key: `name ${group}`, label: `Name of group ${group}`, dir: "auto",
      defaultValue: name, title: name, disabled: !isGroup,
      onchange: () => rename(title, group), onkeydown: onEnter(() => rename(title, group)),
    });
    const act = (text, action, disabled) => h("button", {
      key: `${action} ${group}`, label: `${text} group ${group}`, disabled,
      onclick: () => send(action, { group }),
    }, text);
    return h("tr", {},
      h("td", {}, h("label", {}, tick, dot(colour), isGroup && `${group}`)),
      h("td", {}, title),
      h("td", {}, size),
      ...texts.map((text) => h("td", {}, h("div", { className: "samekind-clamp", dir: "auto", title: text }, text))),
      h("td", {}, act("Show", "show", false), " ", act("Split", "split", !isGroup)));
  }

  function show() {
    const { rows } = model.get("table");
    const wanted = filter.value.trim().toLowerCase();
    for (const group of ticked) if (!rows.some((row) => row.group === group)) ticked.delete(group);
    const matches = (row) => `${row.name} ${row.texts[0]}`.toLowerCase().includes(wanted);
    const shown = rows.filter((row) => matches(row) || ticked.has(row.group));
    lines = new Map(shown.map((row) => [JSON.stringify(row), lines.get(JSON.stringify(row)) ?? line(row)]));
    refill(body, [...lines.values()]);
    merge.disabled = ticked.size < 2;
    number.placeholder = rows.filter((row) => row.group >= 0).length;
  }

  return following(model, "table", show);
}

export default { render };
