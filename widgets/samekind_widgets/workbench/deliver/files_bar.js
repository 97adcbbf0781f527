import { button, check, checkbox, field, menuButton, select, setOptions, textBox } from "../../base/controls.js";
import { bar, h, icon } from "../../base/dom.js";
import { part } from "../../base/part.js";

const BASES = Object.entries({ answered: "Rows that answered", all: "All rows" });
const WORKBOOK = "Your rows with their themes, the shares, the tables and the method";
const CAVEAT = "None of this is a guarantee of anonymity. The study file always holds every text as it is.";
const MASKS = Object.entries({ null: "In the report", true: "In every file", false: "Nowhere" });

export default part(({ model, el, send, follow }) => {
  const subject = select((i) => send("choose", { subject: model.get("state").subjects[i] }));
  const base = select((value) => send("ask", { base: value }));
  const weight = select((value) => send("ask", { weight: value }));
  const weighting = field("Weights", weight);

  const title = textBox({ onchange: () => send("ask", { title: title.value.trim() }) });
  const starred = checkbox({ onchange: () => send("ask", { only_starred: starred.checked }) });
  const mask = select((value) => send("ask", { mask: JSON.parse(value) }));
  const words = textBox({
    placeholder: "Dr Patel, Leeds",
    onchange: () => send("ask", { mask: words.value.split(/[,，、]/) }),
  });
  const done = button("Done", () => showOptions(false));
  const options = h("div.downloads-options", { role: "group", label: "Title and masking", hidden: true }, [
    field("The report's title", title),
    field("Names and words to hide in every file, with commas between", words),
    field("Hide e-mail addresses and phone numbers", mask),
    check(starred, "Show no text but starred quotes in the report"),
    h("p.bar", h("span.quiet.grow", CAVEAT), done),
  ]);

  function showOptions(isOpen) {
    options.hidden = !isOpen;
    (isOpen ? title : report).focus();
  }

  const download = (text, about, act, more) =>
    button([icon("download"), ` ${text}`], act, { label: `Download the ${text.toLowerCase()}`, title: about, ...more });
  const rows = (name, suffix) => [`Download the rows as ${name}`, () => send("rows", { suffix })];
  const report = download("Report", "One HTML file with the shares, quotes, tables and method", () => send("report"));
  const files = bar([
    download("Workbook", WORKBOOK, () => send("rows", { suffix: "xlsx" }), { class: "primary" }),
    report,
    download("Study", "All your texts and steps, to go on with elsewhere", () => send("study")),
    menuButton("More files", () => [
      ["Title and masking…", () => showOptions(true)],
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
    setOptions(mask, MASKS, `${chosen.mask}`);
    mask.disabled = chosen.words?.length > 0;
    starred.checked = chosen.only_starred;
    if (!title.matches(":focus")) title.value = chosen.title ?? "";
    if (!words.matches(":focus")) words.value = chosen.words?.join(", ") ?? "";
  });
});
