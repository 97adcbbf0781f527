// A list of themes goes in one message, and the server drops one of 10 MB.
const MAX_BYTES = 5e6;
const EXAMPLE = "For example:\n\nPrice: cost, fees, value for money\nDelivery\n    Timing: late, early or on time\n    Drivers\nStaff > Manner";

function render({ model, el }) {
  const send = (action, fields, buffers) => model.send({ action, ...fields }, undefined, buffers);
  const title = h("h2");
  const lead = h("p", {}, "A codebook is a list of themes. It codes every text at once. You then confirm or correct a hundred or two, and the rest follow.");
  const name = h("input", { type: "text", dir: "auto", required: true });
  const several = h("input", { type: "checkbox", checked: true });
  const lines = h("textarea", {
    rows: 11, dir: "auto", label: "Themes, one to a line", placeholder: EXAMPLE, spellcheck: false, wrap: "off", oninput: showButtons,
    ondragover: (event) => event.dataTransfer.types.includes("Files") && (event.preventDefault(), event.stopPropagation()),
    ondrop: (event) => event.dataTransfer.files[0] && (event.preventDefault(), event.stopPropagation(), upload(event.dataTransfer.files[0])),
  });
  const file = h("input", { type: "file", hidden: true, onchange: () => upload(file.files[0]) });
  const note = h("p", { className: "samekind-quiet", role: "status" });
  const use = h("button", { className: "samekind-primary", onclick: () => (model.get("state").adding ? send("add", { lines: lines.value }) : begin({ lines: lines.value })) });
  const cancel = h("button", { onclick: () => send("shut") }, "Cancel");
  const groups = h("p", { className: "samekind-quiet" });
  const column = h("select", { className: "samekind-grow", label: "Column with codes", onchange: showButtons });
  const useColumn = h("button", { label: "Begin from this column", onclick: () => begin({ from_column: column.value, lines: lines.value }) }, "Begin");
  const way = (heading, ...content) => h("section", { className: "samekind-panel" }, h("h3", {}, heading), ...content);
  const quiet = (text) => h("p", { className: "samekind-quiet" }, text);
  const coded = way("From a column", quiet("Rows that are coded already, with cells such as “Price; Staff”."), h("div", { className: "samekind-bar" }, column, useColumn));
  const others = h("div", { className: "samekind-begin-others" },
    way("From the groups", groups, h("div", { className: "samekind-bar" },
      h("button", { onclick: () => begin({ from_groups: true }) }, "Begin with the groups"),
      h("button", { onclick: () => begin({ from_subgroups: true }) }, "Begin with the sub-groups too"))),
    way("From nothing", quiet("Name each theme as you meet it."), h("button", { onclick: () => begin({}) }, "Begin with no themes")),
    coded);
  const settings = h("div", { className: "samekind-bar" },
    h("label", { className: "samekind-check" }, "Name", name),
    h("label", { className: "samekind-check" }, several, "A text may have several themes"));
  const waiting = h("p", { className: "samekind-notice", role: "status" }, "Coding every text by the themes' names. The first codebook of a study takes longest.");
  const part = h("div", { className: "samekind-part samekind-begin", tabIndex: -1 },
    h("div", { className: "samekind-bar" }, title, cancel), lead, waiting, settings,
    h("div", { className: "samekind-begin-ways" },
      way("From a list", quiet("Type or paste a theme on each line. A colon begins its description, and an indent puts it under the one above."), lines, note,
        h("div", { className: "samekind-bar" }, use,
          h("button", { onclick: () => file.click() }, icon("upload"), " Upload…"), file,
          h("button", { className: "samekind-ghost", onclick: () => send("model") }, "Ask a language model…"))),
      others));
  el.append(withoutShortcuts(part));

  function begin(source) {
    if (name.reportValidity()) send("begin", { name: name.value, several: several.checked, lines: "", ...source });
  }

  async function upload(chosen) {
    if (!chosen) return;
    if (chosen.size > MAX_BYTES) note.replaceChildren(...sentence(`“${chosen.name}” is too large to be a list of themes.`));
    else send("upload", { name: chosen.name }, [await chosen.arrayBuffer()]);
    file.value = "";
  }

  function showButtons() {
    const busy = model.get("busy");
    if (busy && part.contains(document.activeElement)) part.focus({ preventScroll: true });
    for (const own of part.querySelectorAll("button")) own.disabled = busy;
    use.disabled ||= !lines.value.trim();
    useColumn.disabled ||= !column.value;
    waiting.hidden = !busy;
  }

  function show() {
    const { adding, first, name: free = "", groups: n = 0, columns = [] } = model.get("state");
    title.replaceChildren(...sentence(adding ? `Add themes to “${adding}”` : first ? "Begin a codebook" : "Begin another codebook"));
    use.textContent = adding ? "Add these themes" : "Begin with these themes";
    for (const own of [lead, settings, others]) own.hidden = Boolean(adding);
    cancel.hidden = Boolean(first);
    coded.hidden = !columns.length;
    name.defaultValue = free;
    groups.textContent = `The ${counted(n, "group")} of Find, with their names.`;
    setOptions(column, [["", "Choose…"], ...columns.map((own) => [own, own])]);
    showButtons();
  }

  // Her own lines are never replaced. A table must stand alone, so it cannot go after them.
  function onReply({ taken, lines: offered, source }) {
    if (taken) [lines.value, note.textContent] = ["", ""];
    else if (lines.value.trim() && [offered, lines.value].some((own) => own.startsWith("name\t")))
      note.replaceChildren(...sentence(`The themes of “${source}” cannot be joined to these. Use or clear these first.`));
    else {
      lines.value = [lines.value.trimEnd(), offered].filter(Boolean).join("\n");
      note.replaceChildren(...sentence(`From “${source}”. Change what you like before you use them.`));
    }
    showButtons();
  }

  const ends = [following(model, "state", show), following(model, "busy", showButtons), hearing(model, onReply), focusedWhenShown(part)];
  return () => ends.forEach((end) => end());
}

export default { render };
