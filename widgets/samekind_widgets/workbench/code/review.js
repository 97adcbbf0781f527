const ORDERS = {
  doubtful: ["Doubtful", "The texts that the model is least sure of. They teach it most."],
  likeliest: ["Likeliest", "The texts that most surely have it, of those that you have not seen."],
  yours: ["Yours", "The texts that you gave it, the latest first."],
};

function render({ model, el }) {
  const send = (action, fields) => model.send({ action, ...fields });
  // Her ticks, by row, for as long as the theme and the page stay the same.
  const ticks = new Map();
  let about = "";
  const theme = h("select", { className: "samekind-grow", label: "Theme to review", onchange: () => send("open", { theme: theme.value }) });
  const orders = h("div", { className: "samekind-review-orders", role: "group", label: "Which texts" });
  const hint = h("p", { className: "samekind-quiet samekind-clamp" });
  const list = h("ul", { className: "samekind-list", label: "Texts to review" });
  const save = h("button", { className: "samekind-primary", onclick: () => (confirm(), part.focus({ preventScroll: true })) });
  const part = h("div", { className: "samekind-part samekind-view samekind-review", tabIndex: -1 },
    h("div", { className: "samekind-bar" }, theme, orders), hint, list,
    h("div", { className: "samekind-bar" }, h("span", { className: "samekind-quiet samekind-grow" }, "Tick the texts that have the theme. Their other themes stay."), save));
  list.onkeydown = onEnter((event) => event.target.type === "checkbox" && !event.repeat && confirm());
  el.append(withoutShortcuts(part));

  const texts = () => (model.get("state").texts ?? []).map((own) => ({ ...own, ticked: ticks.get(own.row) ?? own.suggested }));

  function confirm() {
    const { page, theme } = model.get("state");
    const [yes, no] = [true, false].map((ticked) => texts().filter((own) => own.ticked === ticked).map((own) => own.row));
    if (yes.length + no.length) send("mark", { page, theme, yes, no }), part.classList.add("samekind-waiting");
  }

  function press(key) {
    const own = texts()[key - 1];
    if (key === "enter") confirm();
    else if (key === "0") texts().forEach(({ row }) => ticks.set(row, false)), draw();
    else if (own) ticks.set(own.row, !own.ticked), draw(), list.children[key - 1].scrollIntoView({ block: "nearest" });
  }

  function item({ row, text, clause, ticked }, i) {
    return h("li", { className: ticked ? "samekind-review-yes" : "" },
      h("label", {},
        h("kbd", {}, `${i + 1}`),
        h("input", { type: "checkbox", key: `tick ${row}`, checked: ticked, onclick: () => (ticks.set(row, !ticked), draw()) }),
        h("span", { dir: "auto" }, ...aroundClause(text, clause))),
      h("button", { className: "samekind-link", key: `card ${row}`, label: `Open text ${i + 1} on the card`, title: "Read it whole, and code all its themes", onclick: () => send("card", { row }) }, "Open"));
  }

  function draw() {
    const all = texts();
    const n = all.filter((own) => own.ticked).length;
    const none = model.get("state").theme ? "No more texts here." : "There is no theme to review yet.";
    refill(list, all.length ? all.map(item) : [h("li", { className: "samekind-empty" }, none)]);
    save.replaceChildren(`Confirm ${n} yes, ${all.length - n} no `, h("kbd", {}, "Enter"));
    save.disabled = !all.length;
  }

  function show() {
    const { page, themes = [], theme: own, description, order = "doubtful" } = model.get("state");
    if (about !== (about = JSON.stringify([page, own, order]))) ticks.clear(), (list.scrollTop = 0);
    part.classList.remove("samekind-waiting");
    setOptions(theme, themes.map((name) => [name, name]), own);
    refill(orders, Object.entries(ORDERS).map(([key, [text]]) =>
      h("button", { key, ariaPressed: `${key === order}`, onclick: ({ detail }) => (send("open", { theme: own, order: key }), detail && part.focus({ preventScroll: true })) }, text)));
    hint.replaceChildren(ORDERS[order][1], " ", h("bdi", {}, description ? `“${description}”` : ""));
    draw();
  }

  const ends = [following(model, "state", show), hearingKeys(part, press), focusedWhenShown(part)];
  return () => ends.forEach((end) => end());
}

export default { render };
