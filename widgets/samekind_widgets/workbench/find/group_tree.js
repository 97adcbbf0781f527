import { button, check, checkbox, ghost, iconButton, menuButton, primary } from "../../base/controls.js";
import { bar, bdi, commas, h, icon, tally } from "../../base/dom.js";
import { focus } from "../../base/keys.js";
import { part } from "../../base/part.js";
import { toggle, tree } from "../../base/tree.js";

// Up to this many groups, there is room to name the sub-groups under each while it is folded.
const FEW = 8;
// With this few groups, the sub-groups are included in a codebook by default, and unfolded if they fit.
const TOO_FEW = 3;
const LINES_IN_VIEW = 18;

export default part(({ model, el, send, follow }) => {
  const [ticked, flipped] = [new Set(), new Set()];
  const number = h("input", {
    type: "number",
    min: "1",
    label: "Number of groups",
    oninput: showHead,
    onenter: resize,
  });
  const [set, merge] = [button("Set", resize), button("", mergeTicked)];
  const more = menuButton("More for the groups", () => [
    ["Let the answers decide the number", () => send("resize", { n: null })],
    ["Use a language model…", () => send("model")],
    ["Pool answers with a colleague…", () => send("pool")],
  ]);
  const [finer, finerText] = [checkbox(), h("span")];
  const withFiner = check(finer, finerText);
  const { list, showRows } = tree("Groups", line);
  const code = () => send("codebook", { finer: finer.checked && !withFiner.hidden });
  const head = bar(number, h("h3", "groups"), set, h("span.grow"), merge, more);
  const next = primary(["Code with these groups ", icon("next")], code);
  const title = "Draft a code frame from the texts. A text can have several of its themes.";
  const draft = button("Draft a frame", () => send("draft"), { key: "draft", title });
  const root = h("div.part.tree", { tabIndex: -1 }, head, list, withFiner, h("div.tree-foot", draft, next));
  el.append(root);

  function resize() {
    if (set.hidden) return;
    send("resize", { n: Number(number.value) });
    number.value = number.defaultValue;
    number.focus();
    showHead();
  }

  function mergeTicked() {
    send("merge", { groups: [...ticked] });
    ticked.clear();
    focus(root);
    show();
  }

  function line({ group, colour, name, size, keywords, children, isOpen, isPreviewed, isTicked }) {
    const flip = (members) => () => {
      toggle(members, group);
      show();
    };
    const named = (key, text, n, title, onclick) =>
      ghost([h("bdi.cut", text), tally(commas(n))], onclick, {
        class: "tree-name",
        key,
        title,
        style: { "--size": n },
      });
    const folding = { key: `fold ${group}`, title: "Sub-groups", ariaExpanded: `${isOpen}` };
    const ticking = { key: `tick ${group}`, label: `Tick ${name}`, title: "Tick groups to merge them" };
    const child = ({ subgroup, name: text, size: n }) =>
      h("li.tree-line", [named(`subgroup ${subgroup}`, text, n, text, () => send("open_subgroup", { subgroup }))]);
    const preview = h("p.tree-preview.quiet.clamp", { onclick: flip(flipped) }, `${children.length} sub-groups: `, [
      children.map((own, i) => [i && " · ", bdi(own.name)]),
    ]);
    return h("li", { style: { "--colour": colour } }, [
      h("div.tree-line", [
        children.length > 1 ? iconButton("next", `Sub-groups of ${name}`, flip(flipped), folding) : h("span"),
        checkbox({ ...ticking, checked: isTicked, disabled: group < 0, onclick: flip(ticked) }),
        named(`group ${group}`, name, size, `${name}\n${keywords}`, () => send("open", { group })),
      ]),
      children.length > 1 && (isOpen ? h("ul", children.map(child)) : isPreviewed && preview),
    ]);
  }

  function showHead() {
    set.hidden = number.value === number.defaultValue || number.value === "";
    merge.hidden = ticked.size === 0;
    merge.disabled = ticked.size < 2;
    merge.textContent = ticked.size < 2 ? "Tick another to merge" : `Merge ${ticked.size}`;
  }

  function show() {
    const rows = model.get("rows");
    for (const group of ticked) if (!rows.some((row) => row.group === group)) ticked.delete(group);
    const [nGroups, nFiner] = [rows.filter((row) => row.group >= 0).length, rows.flatMap((row) => row.children).length];
    const beginsOpen = nGroups <= TOO_FEW && nGroups + nFiner <= LINES_IN_VIEW;
    const shown = rows.map((row) => {
      const [isOpen, isTicked] = [flipped.has(row.group) !== beginsOpen, ticked.has(row.group)];
      return { ...row, isOpen, isTicked, isPreviewed: rows.length <= FEW };
    });
    finerText.textContent = `Include the ${nFiner} sub-groups`;
    finer.defaultChecked = nGroups <= TOO_FEW;
    withFiner.hidden = rows.every((row) => row.children.length < 2);
    showRows(shown, Math.max(...rows.map((row) => row.size)));
    const isTyping = number.value !== number.defaultValue;
    number.defaultValue = nGroups || "";
    if (!isTyping) number.value = number.defaultValue;
    showHead();
  }

  follow("rows", show);
});
