import { button, ghost, link, menuButton, textBox } from "../../base/controls.js";
import { bar, bdi, commas, counted, h, icon, muted, quiet, refill, tally } from "../../base/dom.js";
import { focus, takeLostFocus, withoutShortcuts } from "../../base/keys.js";
import { mainPart } from "../../base/reload.js";
import { onDrop, uploader } from "../../base/upload.js";

const ABOUT = "samekind sorts survey answers, reviews and tickets into your own themes. Nothing leaves this machine.";
const STEPS = {
  Find: "See your texts in groups, and adjust the groups by answering a few “same kind?” questions.",
  Code: "Confirm the themes of 100 to 200 texts. The model codes the rest.",
  Deliver: "Download shares, tables and quotes as a workbook, a report or slides.",
};
const N_FIRST = 5;

function when(seconds) {
  const date = new Date(1000 * seconds);
  if (date.toDateString() !== new Date().toDateString())
    return date.toLocaleDateString("en-GB", { dateStyle: "medium" });
  return `Today, ${date.toLocaleTimeString("en-GB", { timeStyle: "short" })}`;
}

function progress({ n_groups, n_answers, n_coded }) {
  if (n_groups === undefined) return "Cannot be read";
  const steps = [n_answers && counted(n_answers, "answer"), n_coded && `${commas(n_coded)} coded`];
  return [n_groups ? counted(n_groups, "group") : "No groups yet", ...steps.filter(Boolean)].join(" · ");
}

export default mainPart((view) => {
  const { model, el, signal, send, follow } = view;
  const choose = h("button.primary", "Choose a file");
  const { input, upload } = uploader(view, choose);
  const formats = quiet("Excel, CSV, SPSS, Parquet, JSON, text, a zip, or a saved study");
  const zone = h("div.drop", icon("upload"), h("h2", "Drop your texts here"), formats, choose, input);
  const open = () => path.value.trim() && send("path", { path: path.value });
  const [label, placeholder] = ["Path of a file or a folder", "Or type the path of a file or a folder"];
  const path = h("input.grow", { type: "text", placeholder, label, onenter: open });
  const [nearby, recent] = [h("div.home-nearby"), h("section.home-recent")];
  const step = ([name, text], i) => h("li", h("span", { ariaHidden: "true" }, i + 1), h("b", name), quiet(text));
  const example = h("section.panel.home-example", [
    h("h2", "No file at hand?"),
    h("p", "Try it on a gym's survey, with two open questions and a score."),
    quiet("The survey is made up, and its answers are model-written."),
    button("Open the example", () => send("example")),
  ]);
  const root = h("div.part.home.page", { tabIndex: -1 }, [
    h("header", h("h1", "Find out what your texts say"), h("p", ABOUT)),
    h("ol.home-steps", Object.entries(STEPS).map(step)),
    h("div.home-ways", h("div", zone, bar(path, button("Open", open)), nearby), example),
    recent,
  ]);
  el.append(withoutShortcuts(root));
  onDrop(root, upload, zone);

  // The path of the study whose name is being typed.
  let renamed = null;
  const listed = (key) => recent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  function rename(path) {
    const was = renamed;
    renamed = path;
    showStudies(nListed);
    const target = listed(path ? "name" : was);
    focus(target);
    if (target instanceof HTMLInputElement) target.select();
  }

  function nameForm({ path, name }) {
    function save() {
      if (box.value.trim() !== name) send("rename", { path, name: box.value });
      rename(null);
    }
    const box = textBox({ class: "grow", key: "name", label: "New name", defaultValue: name, onenter: save });
    const onkeydown = ({ key }) => key === "Escape" && rename(null);
    const cancel = ghost("Cancel", () => rename(null));
    return h("li.home-naming", { onkeydown }, box, button("Rename", save), cancel);
  }

  function line(study) {
    const { path, name, n_rows, time } = study;
    if (path === renamed) return nameForm(study);
    const rows = h("span.number", n_rows !== undefined && counted(n_rows, "row"));
    const cells = [h("b.cut", bdi(name)), rows, h("span.cut", progress(study)), tally(when(time))];
    const more = menuButton(`Rename or delete ${name}`, () => [
      ["Rename…", () => rename(path)],
      ["Delete…", () => send("delete", { path })],
    ]);
    const opener = ghost(cells, () => send("resume", { path }), { class: "home-study", key: path, title: path });
    return h("li", opener, more);
  }

  let nListed = N_FIRST;
  function showStudies(n) {
    const all = model.get("studies");
    const more = all.length > n && link("List more", () => showStudies(Infinity), { key: "more" });
    [nListed, recent.hidden] = [n, !all.length];
    refill(recent, h("h2", "Recent studies"), h("ul", all.slice(0, n).map(line)), more);
  }

  follow("studies", () => showStudies(nListed));
  follow("nearby", (names) => {
    const files = names.map((name) => link(bdi(name), () => send("path", { path: name }), { class: "cut", key: name }));
    refill(nearby, files.length && muted("In this folder:"), files);
  });
  takeLostFocus(root, signal, choose);
});
