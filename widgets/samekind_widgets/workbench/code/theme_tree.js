function render({ model, el }) {
  const send = (action, fields) => model.send({ action, ...fields });
  const [ticked, folded] = [new Set(), new Set()];
  // Lines by all that they show, so that a code rebuilds only those that it changed.
  let lines = new Map();
  // The theme that is being edited, and its form, which outlasts the changes of counts.
  let editing = null;
  const books = h("select", { className: "samekind-grow", label: "Codebook", onchange: () => send("open", { name: books.value }) });
  const merge = h("button", { onclick: mergeTicked });
  const more = menuButton("More for the codebook", () => [
    ["Paste or upload more themes…", () => send("form", { adding: true })],
    ["Use a language model…", () => send("model")],
    !model.get("state").sentiment && ["Add sentiment", () => send("sentiment")],
    ["Download the themes", () => send("download")],
    ["Begin another codebook…", () => send("form", { adding: false })],
    ["Remove this codebook…", () => send("remove_book")],
  ]);
  const list = h("ul", { className: "samekind-themes-list", label: "Themes", onkeydown: onArrow });
  list.addEventListener("focusin", ({ target }) => target.closest("form") || makeCurrent(target.closest("li")));
  const unfit = h("button", { className: "samekind-themes-unfit samekind-ghost", title: "Look for new themes among them", onclick: () => send("unfit") });
  const add = h("input", {
    type: "text", dir: "auto", label: "Add a theme", placeholder: "Add a theme, or Parent > Theme",
    onkeydown: onEnter(() => add.value.trim() && send("add", { line: add.value })),
  });
  const part = h("div", { className: "samekind-part samekind-themes", tabIndex: -1 },
    h("div", { className: "samekind-bar" }, books, merge, more), list, unfit, add,
    h("button", { className: "samekind-primary", onclick: () => send("deliver") }, "Deliver the results ", icon("next")));
  el.append(part);

  function mergeTicked() {
    send("merge", { themes: [...ticked] });
    ticked.clear();
    part.focus({ preventScroll: true });
    show();
  }

  // The Tab key stops at one line, and the arrow keys go from line to line.
  function makeCurrent(current) {
    for (const control of list.querySelectorAll(".samekind-themes-line > *:not(span)")) control.tabIndex = current?.contains(control) ? 0 : -1;
  }

  function onArrow(event) {
    const line = event.target.closest(".samekind-themes-line");
    if (!line) return;
    const all = [...list.querySelectorAll(".samekind-themes-name")];
    const at = all.findIndex((name) => line.contains(name));
    if (/^Arrow(Left|Right)$/.test(event.key)) line.querySelector(`[aria-expanded="${event.key === "ArrowLeft"}"]`)?.click();
    else if (/^(ArrowUp|ArrowDown|Home|End)$/.test(event.key))
      all[{ ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: all.length - 1 }[event.key]]?.focus();
    else return;
    event.preventDefault();
  }

  function edit(next) {
    const [was, hadFocus] = [editing?.theme, list.contains(document.activeElement)];
    const at = [...list.children].indexOf(editing?.form.parentElement);
    editing = next;
    show();
    const buttons = [...list.querySelectorAll(".samekind-themes-edit")];
    if (next) next.form.querySelector("input, textarea").focus(), next.form.scrollIntoView({ block: "nearest" });
    else if (hadFocus) (buttons.find((own) => own.dataset.key === `edit ${was}`) ?? buttons[at] ?? part).focus();
  }

  function form(theme, verb, save, fields, ...others) {
    const onkeydown = (event) => event.key === "Escape" && (event.preventDefault(), edit(null));
    const button = ([text, onclick, className = "samekind-ghost"]) => h("button", { type: "button", className, onclick }, text);
    return {
      theme,
      form: h("form", { className: "samekind-themes-form", onkeydown, onsubmit: (event) => (event.preventDefault(), save()) },
        ...Object.entries(fields).map(([text, field]) => h("label", { className: "samekind-field" }, text, field)),
        h("div", { className: "samekind-bar" }, h("button", { className: "samekind-primary" }, verb), ...[["Cancel", () => edit(null)], ...others].map(button))),
    };
  }

  function editor({ theme, description }) {
    const name = h("input", { type: "text", dir: "auto", required: true, defaultValue: theme });
    const words = h("textarea", { rows: 3, dir: "auto", defaultValue: description, placeholder: "Which texts have it. The model learns from this too." });
    const isSame = () => name.value === theme && words.value === description;
    const save = () => (isSame() ? edit(null) : send("edit", { theme, name: name.value, description: words.value }));
    return form(theme, "Save", save, { "Name, or Parent > Name": name, Description: words },
      ["Split…", () => edit(splitter(theme))], ["Remove…", () => send("remove", { theme }), "samekind-ghost samekind-danger"]);
  }

  function splitter(theme) {
    const parts = h("textarea", { rows: 3, dir: "auto", required: true });
    return form(theme, "Split", () => send("split", { theme, lines: parts.value }), { "Finer themes, one to a line": parts });
  }

  const about = () => (model.get("state").estimated ? "≈" : "");

  function line(row) {
    const { theme, name, depth, description, rows, yours, colour, isParent, isFolded, isTicked } = row;
    const flip = (set) => () => (set.delete(theme) || set.add(theme), show());
    const title = [theme, description, `${about()}${counted(rows, "row")}. You gave it to ${counted(yours, "text")}.`].filter(Boolean).join("\n");
    return h("li", { style: { "--depth": depth, "--colour": colour, "--rows": rows } },
      h("div", { className: "samekind-themes-line" },
        isParent ? iconButton("next", `Themes under ${theme}`, flip(folded), { key: `fold ${theme}`, ariaExpanded: `${!isFolded}` }) : h("span"),
        h("input", { type: "checkbox", key: `tick ${theme}`, label: `Tick ${theme}`, title: "Tick themes to merge them", checked: isTicked, onclick: flip(ticked) }),
        h("button", { key: `review ${theme}`, className: "samekind-themes-name samekind-ghost", title, onclick: () => send("review", { theme }) },
          h(isParent ? "b" : "span", { className: "samekind-cut", dir: "auto" }, name),
          h("span", { className: "samekind-quiet samekind-number" }, about() + rows.toLocaleString("en"))),
        iconButton("edit", `Edit ${theme}`, () => edit(editor(row)), { key: `edit ${theme}`, className: "samekind-ghost samekind-square samekind-themes-edit" })));
  }

  function show() {
    const { rows = [], books: names = [], book, no_theme: none = 0 } = model.get("state");
    for (const theme of ticked) if (!rows.some((row) => row.theme === theme)) ticked.delete(theme);
    if (!rows.some((row) => row.theme === editing?.theme)) editing = null;
    const shown = rows
      .map((row, i) => ({ ...row, isParent: rows[i + 1]?.parent === row.theme, isFolded: folded.has(row.theme), isTicked: ticked.has(row.theme) }))
      .filter((row) => ![...folded].some((parent) => row.theme.startsWith(`${parent} > `)));
    const entry = (row) => (row.theme === editing?.theme
      ? ["form", editing.form.parentElement ?? h("li", {}, editing.form)]
      : [JSON.stringify(row), lines.get(JSON.stringify(row)) ?? line(row)]);
    lines = new Map(shown.map(entry));
    refill(list, lines.size ? [...lines.values()] : [h("li", { className: "samekind-empty" }, book ? "No themes yet. Add each when you first meet it." : "Counting…")]);
    list.style.setProperty("--largest", Math.max(1, ...rows.map((row) => row.rows)));
    list.classList.toggle("samekind-themes-flat", !rows.some((row) => row.depth));
    makeCurrent((list.querySelector(".samekind-themes-line :focus") ?? list.querySelector('[tabindex="0"]') ?? list.querySelector(".samekind-themes-line"))?.closest("li"));
    setOptions(books, names.map((name) => [name, name]), book);
    merge.hidden = ticked.size === 0;
    merge.disabled = ticked.size < 2;
    merge.textContent = ticked.size < 2 ? "Tick another" : `Merge ${ticked.size}…`;
    unfit.hidden = !rows.length;
    unfit.replaceChildren("No theme", h("span", { className: "samekind-quiet samekind-number" }, about() + none.toLocaleString("en")));
  }

  function onDone({ added, edited }) {
    if (added === add.value) add.value = "";
    if (editing && edited === editing.theme) edit(null);
  }

  const ends = [following(model, "state", show), hearing(model, onDone)];
  return () => ends.forEach((end) => end());
}

export default { render };
