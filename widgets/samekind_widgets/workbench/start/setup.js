import { button, check, checkbox, field, iconButton, primary, select, setOptions } from "../../base/controls.js";
import { bar, bdi, commas, counted, h, icon, refill, sentence, tally } from "../../base/dom.js";
import { focus, takeLostFocus, withoutShortcuts } from "../../base/keys.js";
import { part } from "../../base/part.js";

const WAYS = [
  ["auto", "By meaning", "Texts are compared by meaning, with a model that is downloaded once."],
  [
    "quality",
    "By a larger model",
    "Texts are compared by meaning, with a larger and slower model that is downloaded once.",
  ],
  ["tfidf", "By words alone", "Texts are compared by their words alone, which needs no download."],
];
const UNLEARNT = " The model was not trained on that language, so comparing by words alone may do better.";
const SET_ASIDE = "They will be set aside: kept in your file, but left out of the groups and the shares.";
const NO_ANSWER = "They stay in your file, but are left out of the base unless you give them a theme.";
const COUNTED = "They will count like any other answer.";
const IN_PASSAGES = "Each sentence or clause will be grouped separately.";
const WHOLE = "Each text will be in one group, and can get several themes in Code.";
// Suggested while the user types. Any other Python encoding name works too.
const WINDOWS = Array.from({ length: 9 }, (_, n) => `windows-125${n}`);
const ENCODINGS = ["utf-8", "utf-16", ...WINDOWS, "cp932", "cp949", "gb18030", "big5"];
// Passages are offered once this share of the texts have several.
const MANY_PASSAGES = 0.1;

const ROLES = {
  id: ["Id", "Rows with the same id count as one respondent"],
  weight: ["Weight", "The survey weight for shares and tables"],
  date: ["Date", "The date for trends over time"],
  rating: ["Rating", "The results say which themes go with a higher or lower rating"],
  question: ["Question", "For a file with one row per response: the column that says which question it answers"],
};

const quote = (text) => `“${text.replace(/[“”]/g, '"')}”`;
const quoted = (texts) => texts.slice(0, 3).map(quote).join(", ");

function languageNames(codes) {
  const names = new Intl.DisplayNames("en", { type: "language" });
  const named = codes.filter((code) => code !== "und").map((code) => names.of(code));
  if (!named.length) return "Not recognised";
  return new Intl.ListFormat("en").format(codes.includes("und") ? [...named, "another language"] : named);
}

export default part(({ model, el, signal, send, follow }) => {
  // What the user has chosen. `serial` and `turn` identify the file, and the reading of it.
  let mine = {};
  const body = h("fieldset.page");
  const root = h("div.part.setup", { tabIndex: -1 }, body);
  el.append(withoutShortcuts(root));

  function change(changes) {
    Object.assign(mine, changes);
    show();
  }

  function choose(columns, joins = mine.joins) {
    change({ columns, joins, offered: [...new Set([...mine.offered, ...columns])] });
    send("look", { columns, joins, question: columnOf("question") });
  }

  const isWide = () => mine.columns.length > 1 && !mine.joins;

  // The column that has a role: the user's choice, or else the one that was detected.
  function columnOf(role) {
    if (role in mine.roles) return mine.roles[role];
    return (role === "id" && model.get("found").id) || model.get("file").roles[role].found;
  }

  function questions({ columns }) {
    const ticked = (i) => [...mine.columns, i].sort((a, b) => a - b);
    function card(i) {
      const { name, wording, n_filled, example } = columns[i];
      const checked = mine.columns.includes(i);
      const onchange = () => choose(checked ? mine.columns.filter((own) => own !== i) : ticked(i));
      return h("label.question", [
        checkbox({ key: `column ${i}`, checked, onchange }),
        h("b.clamp", { title: wording || name }, bdi(wording || name)),
        tally(wording && [bdi(name), " · "], counted(n_filled, "answer")),
        h("span.quiet.cut", bdi(example)),
      ]);
    }
    const other = select((i) => choose(ticked(Number(i))), { key: "other", label: "Another column" });
    const named = columns.map(({ name, wording }, i) => [i, wording ? `${name}: ${wording.slice(0, 80)}` : name]);
    setOptions(other, [["", "Another column…"], ...named.filter(([i]) => !mine.offered.includes(i))]);
    const joins = checkbox({ key: "joins", checked: mine.joins, onchange: () => choose(mine.columns, !mine.joins) });
    const joining = check(joins, "Read them as one text, such as a title and a body");
    return h("section", [
      h("h2", mine.offered.length > 1 ? "Tick one or more open-ends" : "Which column has the responses?"),
      h("div.questions-open", { role: "group", label: "Columns of texts" }, mine.offered.map(card)),
      columns.length > 1 && bar(other.length > 1 && other, mine.columns.length > 1 && joining),
    ]);
  }

  function reading({ sheets, options, columns, rows }) {
    function onchange({ target }) {
      mine.reading[target.dataset.key] = target.value.trim() || null;
      send("read", mine.reading);
    }
    const typed = (key, placeholder) =>
      h("input", { type: "text", key, placeholder, defaultValue: mine.reading[key] ?? "", onchange });
    const sheet = h("select", { key: "sheet", onchange });
    setOptions(sheet, [["", "Automatic"], ...sheets], mine.reading.sheet ?? "");
    const encoding = typed("encoding", "Automatic");
    encoding.setAttribute("list", "samekind-encodings");
    const line = (tag, cells) => h("tr", ...cells.map((cell) => h(tag, { dir: "auto" }, cell)));
    const names = columns.slice(0, rows[0]?.length).map(({ name }) => name);
    const preview = h("table", line("th", names), ...rows.map((cells) => line("td", cells)));
    return h("div.setup-more", [
      rows.length && h("div.preview", { tabIndex: 0, role: "group", label: "The first rows" }, preview),
      bar([
        sheets.length > 1 && field("Sheet", sheet),
        options.includes("header") && field("Header rows", typed("header", "Automatic, or 3, 1-2, none")),
        options.includes("encoding") && field("Encoding", encoding),
        h("datalist", { id: "samekind-encodings" }, ...ENCODINGS.map((name) => new Option(name))),
      ]),
    ]);
  }

  // A button that switches one of the user's choices, with its captions for off and for on.
  const flip = (key, off, on, more) =>
    button(mine[key] ? on : off, () => change({ [key]: !mine[key] }), { key, ...more });
  const finding = (title, text, ...controls) => h("li", h("h3", title), h("p", sentence(text)), controls);

  function rowsFound(file, found) {
    const isRead = file.n_rows !== null;
    const empty = found?.n_empty ? `, and ${commas(found.n_empty)} empty` : "";
    const counts = found ? `: ${counted(found.n_texts, "distinct text")}${empty}` : "";
    const text = isRead ? `${counted(file.n_rows, "row")}${counts}.` : "The file cannot be read with these settings.";
    const preview = isRead && flip("previews", "Preview", "Hide the preview", { ariaExpanded: `${mine.previews}` });
    const item = finding("Rows", text, preview, (mine.previews || !isRead) && reading(file));
    item.querySelector("p").append(...file.notes.map((note) => h("small.quiet", sentence(note))));
    return item;
  }

  // A file with no candidate for any role gets no line about them.
  function rolesFound({ roles }) {
    const names = Object.keys(ROLES).filter((role) => roles[role].offered.length && !(isWide() && role === "question"));
    if (!names.length) return null;
    function chooser(role) {
      const [caption, title] = ROLES[role];
      function assign(name) {
        change({ roles: { ...mine.roles, [role]: name || null } });
        if (role === "question") choose(mine.columns);
      }
      const control = select(assign, { key: `role ${role}`, title });
      setOptions(control, [["", "None"], ...roles[role].offered], columnOf(role) ?? "");
      return field(caption, control);
    }
    const said = names.filter(columnOf).map((role) => `${ROLES[role][0]}: ${quote(columnOf(role))}.`);
    const lacking = names.filter((role) => !columnOf(role) && role !== "question");
    const none = lacking.length && `No ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(lacking)}.`;
    const text = [...said, none].filter(Boolean).join(" ") || "Each row is one respondent.";
    const opener = flip("changes_roles", "Change", "Done", { ariaExpanded: `${Boolean(mine.changes_roles)}` });
    return finding("Columns", text, opener, mine.changes_roles && h("div.setup-more", bar(names.map(chooser))));
  }

  function languageFound({ languages, is_unlearnt }) {
    const chosen = mine.encoder || "auto";
    const isListed = WAYS.some(([value]) => value === chosen);
    const ways = isListed ? WAYS : [...WAYS, [chosen, chosen, `Texts are compared by the model ${chosen}.`]];
    const way = select((encoder) => change({ encoder }), { key: "encoder", label: "How texts are compared" });
    setOptions(way, ways, chosen);
    const warning = is_unlearnt && chosen !== "tfidf" ? UNLEARNT : "";
    return finding("Language", `${languageNames(languages)}. ${ways[way.selectedIndex][2]}${warning}`, way);
  }

  function findings(found) {
    function listed(name, title, what, fate, control) {
      const { n, examples } = found[name];
      if (!n) return finding(title, "None found.");
      return finding(
        title,
        `${counted(n, isWide() ? "response" : "row")} ${what} ${quoted(examples)}. ${fate}`,
        control,
      );
    }
    const repeats = [mine.drops_repeats ? SET_ASIDE : COUNTED, flip("drops_repeats", "Set them aside", "Keep them")];
    const kinds = [found.markup && "markup, links and e-mail addresses", found.replies && "quoted earlier messages"];
    const shared = [...kinds, quoted(found.boilerplate)].filter(Boolean).join("; and ");
    const fate = mine.reads_all ? "read like the rest" : "ignored in grouping, and kept in your file";
    const boilerplate = shared ? `Many texts contain ${shared}. It will be ${fate}.` : "None found.";
    const percent = Math.round(100 * found.in_passages);
    const long = `${percent}% have several sentences or clauses. ${mine.passages ? IN_PASSAGES : WHOLE}`;
    const offersPassages = found.in_passages >= MANY_PASSAGES || mine.passages;
    return [
      languageFound(found),
      listed("non_answers", "Non-answers", "with no answer, such as", mine.reads_all ? COUNTED : NO_ANSWER),
      found.repeated.n > 0 && listed("repeated", "Repeats", "with a text that is repeated very often:", ...repeats),
      finding("Boilerplate", boilerplate, shared && flip("reads_all", "Read it too", "Ignore it")),
      offersPassages && finding("Long texts", long, flip("passages", "Group passages", "Group whole texts")),
    ];
  }

  function starter(found) {
    function start() {
      if (!number.reportValidity()) return;
      // What the user has left alone is not sent, so that a saved study keeps it as it is.
      const { n_clusters, encoder, passages, reads_all, roles, drops_repeats } = mine;
      const clean = reads_all === undefined ? undefined : !reads_all;
      const settings = { n_clusters: n_clusters || undefined, encoder, passages, clean };
      send("start", { settings, roles, drops_repeats });
    }
    const limits = { type: "number", min: "1", max: found.n_texts, value: mine.n_clusters ?? "" };
    const number = h("input", { ...limits, key: "number", placeholder: "Found for you", onenter: start });
    number.oninput = () => {
      mine.n_clusters = Number(number.value);
    };
    const go = primary(["Start ", icon("next")], start, { key: "start" });
    return h("div.bar.setup-go", check("Number of groups", number), go);
  }

  function show() {
    const file = model.get("file");
    if (!file.turn) return refill(body);
    if (file.serial !== mine.serial) {
      const { sheet, header, encoding, ...given } = file.given;
      mine = { serial: file.serial, reading: { sheet, header, encoding }, previews: false, roles: {}, ...given };
    }
    if (file.turn !== mine.turn) {
      const offered = file.columns.flatMap((column, i) => (column.is_open ? [i] : []));
      // Another reading of the file may have other columns.
      if (mine.turn) mine.roles = {};
      Object.assign(mine, { turn: file.turn, offered, columns: file.chosen, joins: Boolean(file.given.joins) });
    }
    const asked = mine.columns.length && `${[mine.columns, mine.joins, columnOf("question")]}`;
    const found = asked === `${model.get("found").asked}` && model.get("found");
    const lines = [rowsFound(file, found), asked && rolesFound(file), found && findings(found)];
    refill(body, [
      h("header.bar", [
        iconButton("back", "Back", () => send("back")),
        h("h1.cut", bdi(file.name)),
        file.is_example && h("span.chip", "Made up and model-written"),
      ]),
      file.columns.length && questions(file),
      h("section", h("h2", "What was found"), h("ul.found", lines)),
      found && starter(found),
    ]);
  }

  follow("file", show);
  follow("found", show);
  follow("busy", (busy) => {
    if (body.contains(document.activeElement)) focus(root);
    body.disabled = busy;
  });
  takeLostFocus(root, signal);
});
