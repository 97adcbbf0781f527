import {
  button,
  checkbox,
  field,
  ghost,
  iconButton,
  menuButton,
  primary,
  select,
  setOptions,
  textBox,
} from "../../base/controls.js";
import { bar, commas, counted, fill, h, icon, tally } from "../../base/dom.js";
import { focus, passKeysOn } from "../../base/keys.js";
import { part } from "../../base/part.js";
import { toggle, tree } from "../../base/tree.js";

export default part(({ model, el, send, follow, hear }) => {
  const [ticked, folded] = [new Set(), new Set()];
  // The theme that is being edited, and the item with its form, which outlasts the changes of counts.
  let editing = null;
  const books = select((name) => send("open", { name }), { class: "grow", label: "Codebook" });
  passKeysOn(books, () => focus(root));
  const merge = button("", mergeTicked);
  const more = menuButton("More for the codebook", () => [
    ["Paste or upload more themes…", () => send("form", { adding: true })],
    ["Code with a colleague…", () => send("pool")],
    ["Use a language model…", () => send("model")],
    !model.get("state").sentiment && ["Add sentiment", () => send("sentiment")],
    ["Download the themes", () => send("download")],
    ["Begin another codebook…", () => send("form", { adding: false })],
    ["Remove this codebook…", () => send("remove_book")],
  ]);
  const { list, showRows } = tree("Themes", line);
  const unfit = ghost("", () => send("unfit"), { class: "themes-unfit", title: "Look for new themes among them" });
  const onenter = () => add.value.trim() && send("add", { line: add.value });
  const add = textBox({ label: "Add a theme", placeholder: "Add a theme, or Parent > Theme", onenter });
  const deliver = primary(["Deliver the results ", icon("next")], () => send("deliver"));
  const root = h("div.part.themes", { tabIndex: -1 }, bar(books, merge, more), list, unfit, add, deliver);
  el.append(root);

  function mergeTicked() {
    send("merge", { themes: [...ticked] });
    ticked.clear();
    focus(root);
    show();
  }

  function edit(next) {
    const [was, hadFocus] = [editing?.theme, list.contains(document.activeElement)];
    const at = [...list.children].indexOf(editing?.item);
    editing = next;
    show();
    next?.item.querySelector("input, textarea").focus();
    next?.item.scrollIntoView({ block: "nearest" });
    if (next || !hadFocus) return;
    const buttons = [...list.querySelectorAll("button")].filter((own) => own.matches(".samekind-themes-edit"));
    (buttons.find((own) => own.dataset.key === `edit ${was}`) ?? buttons[at] ?? root).focus();
  }

  const formButton = (text, onclick, more) => ghost(text, onclick, { type: "button", ...more });

  function form(theme, verb, save, fields, others) {
    function onkeydown(event) {
      if (event.key !== "Escape") return;
      event.preventDefault();
      edit(null);
    }
    function onsubmit(event) {
      event.preventDefault();
      save();
    }
    const cancel = formButton("Cancel", () => edit(null));
    const buttons = bar(h("button.primary", verb), cancel, others);
    return { theme, item: h("li", h("form.themes-form", { onkeydown, onsubmit }, fields, buttons)) };
  }

  function editor({ theme, description, rule }) {
    const name = textBox({ required: true, defaultValue: theme });
    const placeholder = "What belongs under this theme. The model learns from this too.";
    const words = h("textarea", { rows: 3, dir: "auto", defaultValue: description, placeholder });
    const searches = h("textarea", { rows: 2, dir: "auto", defaultValue: rule });
    const typed = () => ({ name: name.value, description: words.value, rule: searches.value });
    const isSame = () => [name, words, searches].every((own) => own.value === own.defaultValue);
    const save = () => (isSame() ? edit(null) : send("edit", { theme, ...typed() }));
    const split = formButton("Split…", () => edit(splitter(theme)));
    const remove = formButton("Remove…", () => send("remove", { theme }), { class: "danger" });
    const fields = [field("Name, or Parent > Name", name), field("Description", words)];
    if (rule) fields.push(field("Rule: one search to a line", searches));
    return form(theme, "Save", save, fields, [split, remove]);
  }

  function splitter(theme) {
    const parts = h("textarea", { rows: 3, dir: "auto", required: true });
    const split = () => send("split", { theme, lines: parts.value });
    return form(theme, "Split", split, field("Narrower themes, one to a line", parts));
  }

  const about = () => (model.get("state").estimated ? "≈" : "");
  // There are no counts while a large study's texts are still being read.
  const size = (n) => tally(n == null ? "…" : about() + commas(n));

  function line(row) {
    const { theme, name, depth, description, rows, yours, colour, isParent, isFolded, isTicked } = row;
    const flip = (set) => () => {
      toggle(set, theme);
      show();
    };
    const counts = `${rows == null ? "Still counting" : about() + counted(rows, "respondent")}. You gave it to ${counted(yours, "text")}.`;
    const title = [theme, description, counts].filter(Boolean).join("\n");
    const folding = { key: `fold ${theme}`, ariaExpanded: `${!isFolded}` };
    const ticking = { key: `tick ${theme}`, label: `Tick ${theme}`, title: "Tick themes to merge them" };
    const caption = [h(isParent ? "b.cut" : "span.cut", { dir: "auto" }, name), size(rows)];
    const controls = h("div.tree-line.themes-line", [
      isParent ? iconButton("next", `Themes under ${theme}`, flip(folded), folding) : h("span"),
      checkbox({ ...ticking, checked: isTicked, onclick: flip(ticked) }),
      ghost(caption, () => send("review", { theme }), { class: "tree-name", key: `review ${theme}`, title }),
      iconButton("edit", `Edit ${theme}`, () => edit(editor(row)), { class: "themes-edit", key: `edit ${theme}` }),
    ]);
    return h("li", { style: { "--depth": depth, "--colour": colour, "--size": rows ?? 0 } }, controls);
  }

  function show() {
    const { rows = [], books: names = [], book, no_theme: none } = model.get("state");
    for (const theme of ticked) if (!rows.some((row) => row.theme === theme)) ticked.delete(theme);
    if (!rows.some((row) => row.theme === editing?.theme)) editing = null;
    const shown = rows.flatMap((row, i) => {
      if ([...folded].some((parent) => row.theme.startsWith(`${parent} > `))) return [];
      if (row.theme === editing?.theme) return editing.item;
      const isParent = rows[i + 1]?.parent === row.theme;
      return { ...row, isParent, isFolded: folded.has(row.theme), isTicked: ticked.has(row.theme) };
    });
    const empty = h("li.empty", book ? "No themes yet. Add each when you first meet it." : "Counting…");
    showRows(shown.length ? shown : [empty], Math.max(...rows.map((row) => row.rows ?? 1)));
    list.classList.toggle("samekind-themes-flat", !rows.some((row) => row.depth));
    setOptions(books, names, book);
    merge.hidden = ticked.size === 0;
    merge.disabled = ticked.size < 2;
    merge.textContent = ticked.size < 2 ? "Tick another" : `Merge ${ticked.size}…`;
    unfit.hidden = !rows.length;
    fill(unfit, "No theme", size(none));
  }

  follow("state", show);
  hear(({ added, edited }) => {
    if (added === add.value) add.value = "";
    if (editing && edited === editing.theme) edit(null);
  });
});
