function render({ model, el }) {
  const send = (action, fields) => model.send({ action, ...fields });
  const quiet = (text) => h("p", { className: "samekind-quiet" }, text);
  const section = (title, about, ...content) => h("section", {}, h("h3", {}, title), quiet(about), ...content);
  // A field and the button that sends it.
  const job = (action, name, label, field, text) => {
    const go = () => field.reportValidity() && send(action, { [name]: field.type === "number" ? Number(field.value) : field.value });
    Object.assign(field, { required: true, ariaLabel: label, onkeydown: onEnter(go) });
    return h("div", { className: "samekind-bar" }, field, field.type === "number" && h("span", {}, "texts"), h("button", { onclick: go }, text));
  };
  const number = (defaultValue) => h("input", { type: "number", min: 1, max: 100000, defaultValue });
  const [records, names] = [h("div"), h("div")];
  const withBook = h("div", {},
    section("Try it", "It codes texts that you have coded, and you see where you agree. Code about 30 first.",
      job("trial", "n", "Texts for the trial", number(30), "Run a trial"), records),
    section("Let it code", "It gets the texts that teach most. Your codes always win, and a run is one step to undo.",
      job("run", "budget", "Texts for it to code", number(400), "Let it code")),
    section("Names and descriptions", "Suggestions only. Nothing changes but what you tick.",
      h("div", { className: "samekind-bar" }, h("button", { onclick: () => send("names") }, "Suggest names")), names));
  el.append(h("div", { className: "samekind-part samekind-jobs", tabIndex: -1 }, withBook,
    section("Propose a codebook", "From the groups, and what you want to know. You edit its list before you use it.",
      job("propose", "aim", "What you want to know", h("input", { type: "text", dir: "auto", className: "samekind-grow", placeholder: "Why do customers write to us?" }), "Propose"))));

  function record({ author, codes, checks, agreed, counts, standing, agreement, differing, disagreements }) {
    const checked = checks ? `agreed with you in full on ${agreed} of ${counted(checks, "text")}` : "has not been checked against you";
    const verdict = !counts ? "Its codes do not count." : codes > checks ? `Of its ${counted(codes, "code")}, ${standing.toLocaleString("en")} stand.` : "Its codes would count.";
    const given = (who, themes) => h("p", { className: "samekind-quiet" }, `${who}: `, h("bdi", {}, themes || "no theme"));
    return h("div", { className: "samekind-jobs-record" },
      h("p", {}, h("b", { dir: "auto" }, author), ` ${checked}. ${verdict}`),
      agreement && table({ ...agreement, about: "Kappa is 1 for full agreement and 0 for chance. Describe the weakest themes better, and try again." }, `Agreement with ${author} by theme`),
      differing > 0 && h("details", {}, h("summary", {}, `Where you differ: ${counted(differing, "text")}`),
        ...disagreements.map(({ text, yours, theirs }) => h("div", { className: "samekind-jobs-item" }, h("p", { dir: "auto" }, text), given("You", yours), given("It", theirs)))));
  }

  function showNames() {
    const { book, rows = [] } = model.get("suggested");
    const chosen = { names: {}, descriptions: {} };
    const use = h("button", { className: "samekind-primary", disabled: true, onclick: () => send("use", { book, ...chosen }) }, "Use the ticked ones");
    const tick = (kind, theme, value, label, was) => {
      const onchange = ({ target }) => {
        if (target.checked) chosen[kind][theme] = value;
        else delete chosen[kind][theme];
        use.disabled = !names.querySelector(":checked");
      };
      return value && h("label", { className: "samekind-check" }, h("input", { type: "checkbox", onchange }),
        h("span", {}, h("span", { className: "samekind-quiet" }, `${label}: `), h("bdi", {}, value), was && h("span", { className: "samekind-quiet" }, ...sentence(` It replaces “${was}”.`))));
    };
    const item = ({ theme, suggested, description, present }) => h("div", { className: "samekind-jobs-item" }, h("b", {}, themeName(theme)),
      suggested !== theme.split(" > ").at(-1) && tick("names", theme, suggested, "Name"), tick("descriptions", theme, description, "Description", present));
    refill(names, rows.length ? [...rows.map(item), use] : []);
  }

  function show() {
    const { book, authors = [] } = model.get("state");
    withBook.hidden = !book;
    refill(records, authors.map(record));
  }

  const ends = [following(model, "state", show), following(model, "suggested", showNames)];
  return () => ends.forEach((end) => end());
}

export default { render };
