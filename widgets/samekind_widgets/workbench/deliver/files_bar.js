const BASES = [["answered", "Rows that answered"], ["all", "All rows"]];

function render({ model, el }) {
  const send = (action, fields) => model.send({ action, ...fields });
  const field = (text, control) => h("label", { className: "samekind-field" }, text, control);
  const subject = h("select", { onchange: () => send("choose", { subject: model.get("state").subjects[subject.selectedIndex] }) });
  const base = h("select", { onchange: () => send("ask", { base: base.value }) });
  const weight = h("select", { onchange: () => send("ask", { weight: weight.value }) });
  const weighting = field("Weights", weight);

  const title = h("input", { type: "text", dir: "auto" });
  const [mask, starred] = [0, 1].map(() => h("input", { type: "checkbox" }));
  const words = h("input", { type: "text", dir: "auto", placeholder: "Dr Patel, Leeds", oninput: () => (mask.checked ||= Boolean(words.value)) });
  const options = h("div", { className: "samekind-downloads-options", role: "group", label: "Options of the report", hidden: true },
    field("The report's title", title), field("Words to hide, with commas between", words),
    h("label", { className: "samekind-check" }, starred, "Show no text but starred quotes"),
    h("label", { className: "samekind-check" }, mask, "Hide those, e-mail addresses and phone numbers"),
    h("p", { className: "samekind-bar" },
      h("span", { className: "samekind-quiet samekind-grow" }, "Neither is a guarantee of anonymity. The other files always hold every text as it is."),
      h("button", { onclick: () => ((options.hidden = true), el.querySelector(".samekind-primary + button").focus()) }, "Done")));
  const report = () => send("report", {
    title: title.value, mask: mask.checked, only_starred: starred.checked, words: words.value.split(/[,，、]/).map((own) => own.trim()).filter(Boolean),
  });

  const download = (text, about, onclick, className = "") => h("button", { className, label: `Download the ${text.toLowerCase()}`, title: about, onclick }, icon("download"), ` ${text}`);
  const rows = (name, suffix) => [`Download the rows as ${name}`, () => send("rows", { suffix })];
  el.append(h("div", { className: "samekind-part" },
    h("div", { className: "samekind-downloads" },
      field("Results of", subject), field("Base", base), weighting,
      h("div", { className: "samekind-bar" },
        download("Workbook", "Your rows with their themes, the shares, the tables and the method", () => send("rows", { suffix: "xlsx" }), "samekind-primary"),
        download("Report", "One HTML file with the shares, quotes, tables and method", report),
        download("Study", "All your texts and steps, to go on with elsewhere", () => send("study")),
        menuButton("More files", () => [
          ["Options of the report…", () => ((options.hidden = false), title.focus())],
          rows("CSV", "csv"), rows("an SPSS file", "sav"), rows("Parquet", "parquet"),
        ]))),
    options));

  return following(model, "state", () => {
    const { subjects = [], weights = [], ...chosen } = model.get("state");
    setOptions(subject, subjects.map((name, i) => [i, name ?? "The groups of Find"]), subjects.indexOf(chosen.subject));
    setOptions(base, BASES, chosen.base);
    setOptions(weight, [["", "None"], ...weights.map((name) => [name, name])], chosen.weight);
    weighting.hidden = !weights.length;
  });
}

export default { render };
