import { button, check, checkbox, ghost, primary, select, setOptions, textBox } from "../../base/controls.js";
import { bar, bdi, counted, fill, h, icon, muted, quiet, sentence } from "../../base/dom.js";
import { focus, takeFocus, withoutShortcuts } from "../../base/keys.js";
import { part } from "../../base/part.js";
import { onDrop } from "../../base/upload.js";

// A list of themes goes in one message, and the server drops one of 10 MB.
const MAX_BYTES = 5e6;
// Milliseconds without typing, after which the list is read.
const PAUSE = 250;
const EXAMPLE =
  "For example:\n\nPrice: cost, fees, value for money\nDelivery\n    Timing: late, early or on time\n    Drivers\nStaff > Manner";
const ABOUT =
  "A codebook is a list of themes. Every text is coded with it at once. You then confirm or correct 100 to 200 texts, and the model learns from them.";
const HOW_TO_LIST =
  "Type or paste a theme on each line. A colon begins its description, and an indent puts it under the one above.";
const WAITING = "Coding every text with these themes. The first codebook of a study takes longest.";

export default part(({ model, el, signal, send, follow, hear }) => {
  const [title, lead, groups, note] = [h("h2"), h("p", ABOUT), quiet(), quiet({ role: "status" })];
  const [name, several] = [textBox({ required: true }), checkbox({ checked: true })];
  const lines = h("textarea", {
    rows: 11,
    dir: "auto",
    label: "Themes, one to a line",
    spellcheck: false,
    wrap: "off",
  });
  lines.placeholder = EXAMPLE;
  lines.oninput = edited;
  onDrop(lines, upload);
  const file = h("input", { type: "file", hidden: true, onchange: () => upload(file.files[0]) });
  const use = primary("", () => (model.get("state").adding ? send("add", typed()) : begin(typed())));
  const cancel = button("Cancel", () => send("shut"));
  const column = select(showButtons, { class: "grow", label: "Column with codes" });
  const useColumn = button("Begin", () => begin({ from_column: column.value, ...typed() }));
  useColumn.ariaLabel = "Begin from this column";
  const way = (heading, about, content) => h("section.panel", h("h3", heading), about, content);
  const starter = (text, source) => button(text, () => begin(source));
  const coded = way("From a column", quiet("Rows that are coded already, with cells such as “Price; Staff”."), [
    bar(column, useColumn),
  ]);
  const fromGroups = starter("Begin with the groups", { from_groups: true });
  const withoutList = [
    way("From the groups", groups, bar(fromGroups, starter("Begin with the sub-groups too", { from_subgroups: true }))),
    way("From scratch", quiet("Name each theme as you meet it."), starter("Begin with no themes", {})),
  ];
  const [size, remark] = [h("h3"), quiet()];
  const outline = h("ul.begin-tree", { label: "The list as it is read", tabIndex: 0 });
  const preview = h("section.panel", size, remark, outline);
  const others = h("div.begin-others", preview, withoutList, coded);
  const scope = h("div.bar.begin-scope", { role: "group", label: "Open-ends that it is for" });
  const choose = button([icon("upload"), " Upload…"], () => file.click());
  const ask = ghost("Ask a language model…", () => send("model"));
  const ways = h(
    "div.begin-ways",
    way("From a list", quiet(HOW_TO_LIST), [lines, note, bar(use, choose, file, ask)]),
    others,
  );
  const settings = bar(check("Name", name), check(several, "A text may have several themes"));
  const waiting = h("p.notice", { role: "status" }, WAITING);
  const root = h("div.part.begin", { tabIndex: -1 }, bar(title, cancel), lead, waiting, settings, scope, ways);
  el.append(withoutShortcuts(root));

  const typed = () => ({ lines: lines.value });
  const tell = (text) => fill(note, sentence(text));

  function begin(source) {
    const boxes = [...scope.querySelectorAll("input")];
    const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
    boxes[0]?.setCustomValidity(chosen.length ? "" : "Tick at least one open-end.");
    if (![name, ...boxes].every((box) => box.reportValidity())) return;
    const settings = { name: name.value, several: several.checked };
    send("begin", { ...settings, open_ends: chosen.length < boxes.length ? chosen : null, lines: "", ...source });
  }

  let timer = 0;
  function edited() {
    clearTimeout(timer);
    if (lines.value.trim()) timer = setTimeout(() => send("read", typed()), PAUSE);
    showButtons();
  }

  function branch([theme, depth, id, description]) {
    const title = [theme, description].filter(Boolean).join("\n");
    return h("li.cut", { title, style: { "--depth": depth } }, id && [muted(id), " "], bdi(theme), [
      description && muted(" · ", bdi(description)),
    ]);
  }

  async function upload(chosen) {
    if (!chosen) return;
    if (chosen.size > MAX_BYTES) tell(`“${chosen.name}” is too large to be a list of themes.`);
    else send("upload", { name: chosen.name }, [await chosen.arrayBuffer()]);
    file.value = "";
  }

  function showButtons() {
    const busy = model.get("busy");
    if (busy && root.contains(document.activeElement)) focus(root);
    for (const own of root.querySelectorAll("button")) own.disabled = busy;
    const { adding, columns = [] } = model.get("state");
    const hasList = Boolean(lines.value.trim());
    use.disabled ||= !hasList;
    preview.hidden = !hasList;
    for (const own of withoutList) own.hidden = hasList || Boolean(adding);
    coded.hidden = !columns.length || Boolean(adding);
    useColumn.disabled ||= !column.value;
    waiting.hidden = !busy;
  }

  follow("state", ({ adding, first, name: free = "", groups: n, columns = [], open_ends: asked = [] }) => {
    fill(title, sentence(adding ? `Add themes to “${adding}”` : first ? "Begin a codebook" : "Begin another codebook"));
    use.textContent = adding ? "Add these themes" : "Begin with these themes";
    for (const own of [lead, settings]) own.hidden = Boolean(adding);
    cancel.hidden = Boolean(first);
    scope.hidden = Boolean(adding) || asked.length < 2;
    if (scope.dataset.names !== JSON.stringify(asked))
      fill(
        scope,
        "For",
        asked.map((value) => check(checkbox({ value, checked: true }), bdi(value))),
      );
    scope.dataset.names = JSON.stringify(asked);
    if (name.value === name.defaultValue) name.value = free;
    name.defaultValue = free;
    groups.textContent = `The ${n ? counted(n, "group") : "groups"} from Find, with descriptions and examples drafted from their texts.`;
    setOptions(column, [["", "Choose…"], ...columns]);
    showButtons();
  });
  follow("busy", showButtons);
  follow("preview", ({ rows = [], notes = [], problem }) => {
    size.textContent = problem ? "This list cannot be read" : `Read as ${counted(rows.length, "theme")}`;
    fill(remark, sentence(problem ?? notes.join(" ")));
    fill(outline, rows.map(branch));
  });

  // The user's own lines are never replaced. A table must stand alone, so it cannot go after them.
  hear(({ taken, lines: offered, source }) => {
    if (taken) {
      [lines.value, note.textContent, name.value] = ["", "", name.defaultValue];
      for (const box of [several, ...scope.querySelectorAll("input")]) box.checked = true;
    } else if (lines.value.trim() && [offered, lines.value].some((own) => own.startsWith("name\t")))
      tell(`The themes of “${source}” cannot be added to this list. Use or clear it first.`);
    else {
      lines.value = [lines.value.trimEnd(), offered].filter(Boolean).join("\n");
      tell(`From “${source}”. Change what you like before you use them.`);
    }
    edited();
  });
  takeFocus(root, signal);
});
