import { button, check, checkbox, field, menuButton, select, setOptions, textBox } from "../../base/controls.js";
import { bar, h, icon } from "../../base/dom.js";
import { part } from "../../base/part.js";

const BASES = Object.entries({ answered: "Rows that answered", all: "All rows" });
const WORKBOOK = "Your rows with their themes, the shares, the tables and the method";
const CAVEAT = "Neither is a guarantee of anonymity. The other files always hold every text as it is.";

export default part(({ model, el, send, follow }) => {
  const subject = select((i) => send("choose", { subject: model.get("state").subjects[i] }));
  const base = select((value) => send("ask", { base: value }));
  const weight = select((value) => send("ask", { weight: value }));
  const weighting = field("Weights", weight);

  const [title, mask, starred] = [textBox(), checkbox(), checkbox()];
  const words = textBox({ placeholder: "Dr Patel, Leeds" });
  words.oninput = () => {
    mask.checked ||= Boolean(words.value);
  };
  const done = button("Done", () => showOptions(false));
  const options = h("div.downloads-options", { role: "group", label: "Options of the report", hidden: true }, [
    field("The report's title", title),
    field("Words to hide, with commas between", words),
    check(starred, "Show no text but starred quotes"),
    check(mask, "Hide those, e-mail addresses and phone numbers"),
    h("p.bar", h("span.quiet.grow", CAVEAT), done),
  ]);

  function showOptions(isOpen) {
    options.hidden = !isOpen;
    (isOpen ? title : report).focus();
  }

  function sendReport() {
    const hidden = words.value.split(/[,，、]/).flatMap((own) => own.trim() || []);
    send("report", { title: title.value, mask: mask.checked, only_starred: starred.checked, words: hidden });
  }

  const download = (text, about, act, more) =>
    button([icon("download"), ` ${text}`], act, { label: `Download the ${text.toLowerCase()}`, title: about, ...more });
  const rows = (name, suffix) => [`Download the rows as ${name}`, () => send("rows", { suffix })];
  const report = download("Report", "One HTML file with the shares, quotes, tables and method", sendReport);
  const files = bar([
    download("Workbook", WORKBOOK, () => send("rows", { suffix: "xlsx" }), { class: "primary" }),
    report,
    download("Study", "All your texts and steps, to go on with elsewhere", () => send("study")),
    menuButton("More files", () => [
      ["Options of the report…", () => showOptions(true)],
      rows("CSV", "csv"),
      rows("an SPSS file", "sav"),
      rows("Parquet", "parquet"),
    ]),
  ]);
  const choices = [field("Results of", subject), field("Base", base), weighting];
  el.append(h("div.part", h("div.downloads", choices, files), options));

  follow("state", ({ subjects = [], weights = [], ...chosen }) => {
    const named = subjects.map((name, i) => [i, name ?? "The groups of Find"]);
    setOptions(subject, named, subjects.indexOf(chosen.subject));
    setOptions(base, BASES, chosen.base);
    setOptions(weight, [["", "None"], ...weights], chosen.weight);
    weighting.hidden = !weights.length;
  });
});
