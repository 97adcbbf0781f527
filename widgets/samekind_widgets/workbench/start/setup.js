const WAYS = [
  ["auto", "By meaning", "Texts are compared by meaning, with a model that is downloaded once."],
  ["quality", "By a larger model", "Texts are compared by meaning, with a larger and slower model that is downloaded once."],
  ["tfidf", "By words alone", "Texts are compared by their words alone, which needs no download."],
];
const UNLEARNT = "The model has not learnt that language, so words alone may do better.";
// Offered as she types. Any other of Python's names works too.
const ENCODINGS = ["utf-8", "utf-16", ...[0, 1, 2, 3, 4, 5, 6, 7, 8].map((n) => `windows-125${n}`), "cp932", "cp949", "gb18030", "big5"];
// Passages are offered once this share of the texts have several.
const MANY_PASSAGES = 0.1;

const quoted = (texts) => texts.slice(0, 3).map((text) => `“${text.replace(/[“”]/g, '"')}”`).join(", ");

function languageNames(codes) {
  const names = new Intl.DisplayNames("en", { type: "language" });
  return codes.length ? new Intl.ListFormat("en").format(codes.map((code) => names.of(code))) : "Not recognised";
}

function render({ model, el }) {
  const send = (action, fields) => model.send({ action, ...fields });
  // What she has chosen. `serial` and `turn` tell a new file, and a new reading of it.
  let mine = {};
  const change = (changes) => (Object.assign(mine, changes), show());
  const body = h("fieldset", { className: "samekind-page" });
  const root = h("div", { className: "samekind-part samekind-setup", tabIndex: -1 }, body);
  el.append(withoutShortcuts(root));

  function choose(columns) {
    change({ columns, offered: [...new Set([...mine.offered, ...columns])] });
    send("look", { columns });
  }

  function questions({ columns }) {
    const card = (i) => {
      const { name, wording, n_filled, example } = columns[i];
      const isOn = mine.columns.includes(i);
      const toggled = isOn ? mine.columns.filter((own) => own !== i) : [...mine.columns, i].sort((a, b) => a - b);
      return h("label", { className: "samekind-question" },
        h("input", { type: mine.joins ? "checkbox" : "radio", name: "samekind-column", key: `column ${i}`, checked: isOn, onchange: () => choose(mine.joins ? toggled : [i]) }),
        h("b", { className: "samekind-clamp", title: wording || name }, h("bdi", {}, wording || name)),
        h("span", { className: "samekind-quiet samekind-number" }, wording && h("bdi", {}, name), wording && " · ", counted(n_filled, "answer")),
        h("span", { className: "samekind-quiet samekind-cut" }, h("bdi", {}, example)));
    };
    const other = h("select", { key: "other", label: "Another column", onchange: () => choose([...(mine.joins ? mine.columns : []), Number(other.value)]) });
    const others = columns.map(({ name, wording }, i) => [i, wording ? `${name}: ${wording.slice(0, 80)}` : name]).filter(([i]) => !mine.offered.includes(i));
    setOptions(other, [["", "Another column…"], ...others]);
    const join = () => ((mine.joins = !mine.joins), mine.joins || mine.columns.length < 2 ? show() : choose(mine.columns.slice(0, 1)));
    return h("section", {},
      h("h2", {}, columns.some((column) => column.wording) ? "Which question?" : "Which column holds the texts?"),
      h("div", { className: "samekind-questions-open", role: "group", label: "Columns of texts" }, ...mine.offered.map(card)),
      columns.length > 1 && h("div", { className: "samekind-bar" },
        others.length > 0 && other,
        h("label", { className: "samekind-check", title: "Such as a title and a body" },
          h("input", { type: "checkbox", key: "joins", checked: mine.joins, onchange: join }), "Read several columns as one text")));
  }

  function reading({ sheets, options, columns, rows }) {
    const read = (name) => ({ target }) => {
      mine.reading[name] = target.value.trim() || null;
      send("read", mine.reading);
    };
    const field = (text, control) => h("label", { className: "samekind-field" }, text, control);
    const typed = (name, placeholder) => h("input", { type: "text", key: name, placeholder, defaultValue: mine.reading[name] ?? "", onchange: read(name) });
    const sheet = h("select", { key: "sheet", onchange: read("sheet") });
    setOptions(sheet, [["", "The one with texts"], ...sheets.map((name) => [name, name])], mine.reading.sheet ?? "");
    const encoding = typed("encoding", "As found");
    encoding.setAttribute("list", "samekind-encodings");
    const line = (tag, cells) => h("tr", {}, ...cells.map((cell) => h(tag, { dir: "auto" }, cell)));
    return h("div", { className: "samekind-setup-more" },
      rows.length > 0 && h("div", { className: "samekind-preview", tabIndex: 0, role: "group", label: "The first rows" },
        h("table", {}, line("th", columns.slice(0, rows[0].length).map(({ name }) => name)), ...rows.map((cells) => line("td", cells)))),
      h("div", { className: "samekind-bar" },
        sheets.length > 1 && field("Sheet", sheet),
        options.includes("header") && field("Header rows", typed("header", "As found; or 3, 1-2, none")),
        options.includes("encoding") && field("Encoding", encoding),
        h("datalist", { id: "samekind-encodings" }, ...ENCODINGS.map((name) => new Option(name)))));
  }

  function findings(file, found) {
    const flip = (name, texts, properties) => h("button", { key: name, onclick: () => change({ [name]: !mine[name] }), ...properties }, texts[+Boolean(mine[name])]);
    const line = (title, text, control, more) =>
      h("li", {}, h("h3", {}, title), h("p", {}, ...sentence(text)), control, more);
    const isUnread = file.n_rows === null;
    const counts = found && `: ${counted(found.n_texts, "distinct text")}${found.n_empty ? `, and ${found.n_empty.toLocaleString("en")} empty` : ""}`;
    const rows = line("Rows",
      isUnread ? "The file cannot be read like this." : `${counted(file.n_rows, "row")}${counts || ""}.`,
      !isUnread && flip("previews", ["Preview", "Hide the preview"], { ariaExpanded: `${mine.previews}` }),
      (mine.previews || isUnread) && reading(file));
    rows.querySelector("p").append(...file.notes.map((note) => h("small", { className: "samekind-quiet" }, ...sentence(note))));
    if (!found) return [rows];

    const way = h("select", { key: "encoder", label: "How texts are compared", onchange: () => change({ encoder: way.value }) });
    const ways = WAYS.some(([value]) => value === mine.encoder) || !mine.encoder ? WAYS : [...WAYS, [mine.encoder, mine.encoder, `Texts are compared by the model ${mine.encoder}.`]];
    setOptions(way, ways.map(([value, text]) => [value, text]), mine.encoder ?? "auto");
    const aside = (name, title, what, otherwise) => {
      const { n, examples } = found[name];
      const fate = mine[name] ? "They will be set aside: kept in your file, but out of the groups and the shares." : otherwise;
      return line(title, n ? `${counted(n, "row")} ${what} ${quoted(examples)}. ${fate}` : "None found.", n > 0 && flip(name, ["Set them aside", "Keep them"]));
    };
    const shared = [found.markup && "markup, links and e-mail addresses", found.replies && "quoted earlier messages", found.boilerplate.length && quoted(found.boilerplate)].filter(Boolean);
    return [
      rows,
      line("Language", `${languageNames(found.languages)}. ${ways[way.selectedIndex][2]}${found.is_unlearnt && way.value !== "tfidf" ? ` ${UNLEARNT}` : ""}`, way),
      aside("non_answers", "Non-answers", "with no answer, such as", "They will count like any other answer."),
      found.repeated.n > 0 && aside("repeated", "Repeats", "with a much-repeated text:", "They will count like any other answer."),
      line("Boilerplate",
        shared.length ? `Many texts hold ${shared.join("; and ")}. It will be ${mine.reads_all ? "read like the rest" : "ignored in grouping, and kept in your file"}.` : "None found.",
        shared.length > 0 && flip("reads_all", ["Read it too", "Ignore it"])),
      (found.in_passages >= MANY_PASSAGES || mine.passages) && line("Long texts",
        `${Math.round(100 * found.in_passages)}% have several sentences or clauses. ${mine.passages ? "Each of those will be grouped on its own." : "Each text will be in one group, and can get several themes in Code."}`,
        flip("passages", ["Group passages", "Group whole texts"])),
    ];
  }

  function start() {
    const number = body.querySelector("[type=number]");
    if (!number.reportValidity()) return;
    // What she has left alone is not sent, so that a saved study keeps it as it is.
    const settings = { n_clusters: mine.n_clusters || undefined, encoder: mine.encoder, passages: mine.passages, clean: mine.reads_all === undefined ? undefined : !mine.reads_all };
    send("start", { settings, aside: { non_answers: mine.non_answers, repeated: mine.repeated } });
  }

  function show() {
    const file = model.get("file");
    if (!file.turn) return refill(body, []);
    if (file.serial !== mine.serial) {
      const { sheet, header, encoding, ...given } = file.given;
      mine = { serial: file.serial, reading: { sheet, header, encoding }, non_answers: true, repeated: false, previews: false, ...given };
    }
    if (file.turn !== mine.turn) {
      const offered = file.columns.flatMap((column, i) => (column.is_open ? [i] : []));
      Object.assign(mine, { turn: file.turn, offered, columns: file.chosen, joins: file.chosen.length > 1 });
    }
    const found = mine.columns.length && `${model.get("found").columns}` === `${mine.columns}` && model.get("found");
    const number = h("input", {
      type: "number", key: "number", min: 1, max: found?.n_texts, placeholder: "Found for you", value: mine.n_clusters ?? "",
      oninput: () => (mine.n_clusters = Number(number.value)), onkeydown: onEnter(start),
    });
    refill(body, [
      h("header", { className: "samekind-bar" },
        iconButton("back", "Back", () => send("back")),
        h("h1", { className: "samekind-cut" }, h("bdi", {}, file.name)),
        file.is_example && h("span", { className: "samekind-chip" }, "Made up and model-written")),
      file.columns.length > 0 && questions(file),
      h("section", {}, h("h2", {}, "What was found"), h("ul", { className: "samekind-found" }, ...findings(file, found || null))),
      found && h("div", { className: "samekind-bar samekind-setup-go" },
        h("label", { className: "samekind-check" }, "Number of groups", number),
        h("button", { key: "start", className: "samekind-primary", onclick: start }, "Start ", icon("next"))),
    ].filter(Boolean));
  }

  function showBusy() {
    if (body.contains(document.activeElement)) root.focus({ preventScroll: true });
    body.disabled = model.get("busy");
  }

  const ends = [following(model, "file", show), following(model, "found", show), following(model, "busy", showBusy), takingFocus(root, () => root)];
  return () => ends.forEach((end) => end());
}

export default { render };
