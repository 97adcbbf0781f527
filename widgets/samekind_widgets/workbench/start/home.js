const STEPS = [
  ["Find", "See a map of groups, and make them yours with a few “same kind?” questions."],
  ["Code", "Confirm the themes of a hundred or two texts. The rest follow."],
  ["Deliver", "Take away shares, tables and quotes, as a workbook or a report."],
];
const N_FIRST = 5;

function when(seconds) {
  const date = new Date(1000 * seconds);
  const isToday = date.toDateString() === new Date().toDateString();
  return isToday ? `Today, ${date.toLocaleTimeString("en-GB", { timeStyle: "short" })}` : date.toLocaleDateString("en-GB", { dateStyle: "medium" });
}

function progress({ n_groups, n_answers, n_coded }) {
  if (n_groups === undefined) return "Cannot be read";
  return [counted(n_groups, "group"), n_answers && counted(n_answers, "answer"), n_coded && `${n_coded.toLocaleString("en")} coded`].filter(Boolean).join(" · ");
}

function render({ model, el }) {
  const send = (action, fields) => model.send({ action, ...fields });
  let isUnfolded = false;
  const { input, press, upload, end } = uploader(model, (share) => {
    choose.textContent = share === null ? "Choose a file" : `Cancel (${Math.round(100 * share)}%)`;
  });
  const choose = h("button", { className: "samekind-primary", onclick: press }, "Choose a file");
  const zone = h("div", { className: "samekind-drop" },
    icon("upload"), h("h2", {}, "Drop your texts here"),
    h("p", { className: "samekind-quiet" }, "Excel, CSV, SPSS, Parquet, JSON, text, a zip, or a saved study"),
    choose, input);
  const path = h("input", {
    type: "text", className: "samekind-grow", placeholder: "Or type the path of a file or a folder", label: "Path of a file or a folder",
    onkeydown: onEnter(() => open.click()),
  });
  const open = h("button", { onclick: () => path.value.trim() && send("path", { path: path.value }) }, "Open");
  const nearby = h("div", { className: "samekind-home-nearby" });
  const recent = h("section", { className: "samekind-home-recent" });
  const root = h("div", { className: "samekind-part samekind-home samekind-page", tabIndex: -1 },
    h("header", {},
      h("h1", {}, "Find out what your texts say"),
      h("p", {}, "samekind sorts survey answers, reviews and tickets into your own themes. Nothing leaves this machine.")),
    h("ol", { className: "samekind-home-steps" }, ...STEPS.map(([name, text], i) =>
      h("li", {}, h("span", { ariaHidden: "true" }, `${i + 1}`), h("b", {}, name), h("p", { className: "samekind-quiet" }, text)))),
    h("div", { className: "samekind-home-ways" },
      h("div", {}, zone, h("div", { className: "samekind-bar" }, path, open), nearby),
      h("section", { className: "samekind-panel samekind-home-example" },
        h("h2", {}, "No file at hand?"),
        h("p", {}, "Try it on about 400 answers to a grocery service's survey."),
        h("p", { className: "samekind-quiet" }, "The survey is made up, and its answers are model-written."),
        h("button", { onclick: () => send("example") }, "Open the example"))),
    recent);
  el.append(withoutShortcuts(root));

  // A file that misses the zone would otherwise be opened by the browser, in this page's place.
  // JupyterLab has a drop of its own, from which the events are kept.
  const dragging = (isOver) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    zone.classList.toggle("samekind-over", isOver);
    if (event.type === "drop") upload(event.dataTransfer.files[0]);
  };
  Object.assign(root, { ondragenter: dragging(true), ondragover: dragging(true), ondragleave: dragging(false), ondrop: dragging(false) });

  function showStudies() {
    const all = model.get("studies");
    const line = (study) => h("li", {},
      h("button", { key: study.path, className: "samekind-ghost", title: study.path, onclick: () => send("resume", { path: study.path }) },
        h("b", { className: "samekind-cut" }, h("bdi", {}, study.name)),
        h("span", { className: "samekind-number" }, study.n_rows === undefined ? "" : counted(study.n_rows, "row")),
        h("span", { className: "samekind-cut" }, progress(study)),
        h("span", { className: "samekind-quiet samekind-number" }, when(study.time)), icon("next")));
    const more = h("button", { key: "more", className: "samekind-link", onclick: () => ((isUnfolded = true), showStudies()) }, "List more");
    recent.hidden = !all.length;
    refill(recent, [
      h("h2", {}, "Recent studies"),
      h("ul", {}, ...(isUnfolded ? all : all.slice(0, N_FIRST)).map(line)),
      ...(isUnfolded || all.length <= N_FIRST ? [] : [more]),
    ]);
  }

  function showNearby() {
    const files = model.get("nearby").map((name) =>
      h("button", { key: name, className: "samekind-link samekind-cut", onclick: () => send("path", { path: name }) }, h("bdi", {}, name)));
    refill(nearby, files.length ? [h("span", { className: "samekind-quiet" }, "In this folder:"), ...files] : []);
  }

  const ends = [end, following(model, "studies", showStudies), following(model, "nearby", showNearby), takingFocus(root, () => choose)];
  return () => ends.forEach((own) => own());
}

export default { render };
