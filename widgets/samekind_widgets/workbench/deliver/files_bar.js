import { button, check, checkbox, field, menuButton, select, setOptions, textBox } from "../../base/controls.js";
import { bar, h, icon } from "../../base/dom.js";
import { part } from "../../base/part.js";

const BASES = Object.entries({ answered: "Those who answered", all: "Everyone" });
const WORKBOOK = "Your rows with their themes, the shares, the tables and the method";
const CAVEAT = "None of this is a guarantee of anonymity. The study file always holds every text as it is.";
const MASKS = Object.entries({ null: "In the report and the slides", true: "In every file", false: "Nowhere" });

// A choice is absent if it has a single option.
function offer(control, options, value) {
  setOptions(control, options, value);
  control.parentElement.hidden = options.length < 2;
}

// A saved name stays on offer even if it has gone, so that it can be taken out.
const oneOrAll = (names, saved) => [
  ["", "All"],
  ...new Set([...(names.length > 1 ? names : []), saved].filter(Boolean)),
];

export default part(({ model, el, send, follow }) => {
  const ask = (name) => select((value) => send("ask", { [name]: value }));
  const subject = select((label) =>
    send("ask", { report_on: model.get("state").subjects.find((own) => own.label === label).names }),
  );
  const [openEnd, wave, base, weight] = ["open_end", "wave", "base", "weight"].map(ask);

  const title = textBox({ onchange: () => send("ask", { title: title.value.trim() }) });
  const starred = checkbox({ onchange: () => send("ask", { only_starred: starred.checked }) });
  const bare = checkbox({ onchange: () => send("ask", { texts: !bare.checked }) });
  const mask = select((value) => send("ask", { mask: JSON.parse(value) }));
  const words = textBox({
    placeholder: "Dr Patel, Leeds",
    onchange: () => send("ask", { mask: words.value.split(/[,，、]/) }),
  });
  const done = button("Done", () => showOptions(false));
  const options = h("div.downloads-options", { role: "group", label: "Title and masking", hidden: true }, [
    field("The title", title),
    field("Names and words to hide in every file, separated by commas", words),
    field("Hide e-mail addresses and phone numbers", mask),
    h("div.field", [
      check(starred, "Show only starred quotes in the report and the slides"),
      check(bare, "Leave all responses out of every file"),
    ]),
    h("p.bar", h("span.quiet.grow", CAVEAT), done),
  ]);

  function showOptions(isOpen) {
    options.hidden = !isOpen;
    (isOpen ? title : report).focus();
  }

  const download = (text, about, act, more) =>
    button([icon("download"), ` ${text}`], act, { label: `Download the ${text.toLowerCase()}`, title: about, ...more });
  const exporting = (suffix) => () => send("export", { suffix });
  const rows = (name, suffix) => [`Download the rows as ${name}`, exporting(suffix)];
  const report = download("Report", "One HTML file with the findings, quotes, tables and method", () => send("report"));
  const files = bar([
    download("Workbook", WORKBOOK, exporting("xlsx"), { class: "primary" }),
    report,
    download("Slides", "A PowerPoint file whose charts you can edit", exporting("pptx")),
    menuButton("More files", () => [
      ["Title and masking…", () => showOptions(true)],
      rows("CSV", "csv"),
      rows("an SPSS file", "sav"),
      rows("Parquet", "parquet"),
      ["Download the study", () => send("study")],
    ]),
  ]);
  const choices = Object.entries({
    "Results of": subject,
    "Open-end": openEnd,
    Wave: wave,
    Base: base,
    Weights: weight,
  });
  const fields = choices.map(([label, control]) => field(label, control));
  el.append(h("div.part", h("div.downloads", fields, files), options));

  follow("state", ({ subjects = [], open_ends = [], waves = [], weights = [], ...chosen }) => {
    const labels = subjects.map((own) => own.label);
    offer(subject, labels, chosen.subject);
    offer(openEnd, oneOrAll(open_ends, chosen.open_end), chosen.open_end);
    offer(wave, oneOrAll(waves, chosen.wave), chosen.wave);
    offer(base, BASES, chosen.base);
    offer(weight, [["", "None"], ...weights], chosen.weight);
    setOptions(mask, MASKS, `${chosen.mask}`);
    mask.disabled = chosen.words?.length > 0;
    [starred.checked, bare.checked] = [chosen.only_starred, !chosen.texts];
    if (!title.matches(":focus")) title.value = chosen.title ?? "";
    if (!words.matches(":focus")) words.value = chosen.words?.join(", ") ?? "";
  });
});
