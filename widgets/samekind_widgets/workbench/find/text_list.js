import {
  button,
  check,
  checkbox,
  ghost,
  iconButton,
  link,
  primary,
  select,
  setOptions,
  textBox,
} from "../../base/controls.js";
import { bar, commas, counted, dot, h, refill, sentence } from "../../base/dom.js";
import { focus, isShown, onShow } from "../../base/keys.js";
import { part } from "../../base/part.js";
import { toggle } from "../../base/tree.js";

const ASIDE = -2;
const ABOUT_ASIDE = "Leave them out of the groups and the base. Use this for spam or test entries.";
const ABOUT_PROMOTING = "Make it a group of its own. Similar texts move with it.";

export default part(({ model, el, signal, send, follow }) => {
  // By serial, so that Back finds a list's ticks and its place as the user left them.
  const states = new Map();
  let [state, all] = [null, checkbox()];
  const [head, list] = [h("div"), h("div.list")];
  list.onscroll = () => {
    if (isShown(list)) state.top = list.scrollTop;
  };
  // The Tab key stops at one text, and the arrows go from text to text.
  const lines = () => [...list.querySelectorAll(".samekind-texts-item")];
  function makeCurrent(current = lines()[0]) {
    for (const control of list.querySelectorAll(".samekind-texts-item :is(input, button)"))
      control.setAttribute("tabindex", current.contains(control) ? "0" : "-1");
  }
  const focused = () => lines().find((own) => own.contains(document.activeElement));
  list.addEventListener("focusin", () => focused() && makeCurrent(focused()));
  list.onkeydown = (event) => {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by || !focused()) return;
    event.preventDefault();
    lines()[lines().indexOf(focused()) + by]?.querySelector("input").focus();
  };
  const target = select(showTicks, { class: "grow", label: "Group to move to" });
  const moveTicked = () => moveTo(target.value === "" ? name.value.trim() || null : Number(target.value));
  const name = textBox({ class: "grow", placeholder: "Its name", label: "Name of the new group", onenter: moveTicked });
  const move = primary("", moveTicked);
  const aside = button("Set aside", () => moveTo(ASIDE), { title: ABOUT_ASIDE });
  const followers = checkbox();
  followers.onclick = () => {
    state.followers = followers.checked;
  };
  const following = check(followers, "Texts like them follow");
  const foot = h("div.texts-foot", bar(target, name), following, bar(move, h("span.grow"), aside));
  const root = h("div.part.texts", { tabIndex: -1 }, head, list, foot);
  el.append(root);

  function moveTo(to) {
    const [{ serial }, { everything, toggled }] = [model.get("listing"), state];
    send("move", {
      serial,
      everything,
      toggled: [...toggled].map((id) => JSON.parse(id)),
      to,
      followers: followers.checked,
    });
    name.value = "";
    focus(root);
    tickAll(false);
  }

  function tickAll(everything) {
    Object.assign(state, { everything, toggled: new Set() });
    show(model.get("listing"));
  }

  function moveAll() {
    tickAll(true);
    target.focus();
  }

  function showTicks() {
    const { total = 0 } = model.get("listing");
    const n = state.everything ? total - state.toggled.size : state.toggled.size;
    move.textContent = `Move ${counted(n, "text")}`;
    // Unless the user says otherwise, texts that were unticked must not follow after all.
    followers.checked = state.followers ?? !(state.everything && state.toggled.size);
    foot.hidden = n <= 0;
    name.hidden = target.value !== "";
    [all.checked, all.indeterminate] = [n === total, n > 0 && n < total];
  }

  function line({ row, text, open_end, colour, group, about }, isOfOneGroup) {
    const id = JSON.stringify(row);
    const onclick = () => {
      toggle(state.toggled, id);
      showTicks();
    };
    const tick = checkbox({ key: `tick ${row}`, checked: state.toggled.has(id) !== state.everything, onclick });
    const place = h("div.quiet", !isOfOneGroup && [dot(colour), h("bdi.cut", group)], [
      h("span.number", isOfOneGroup ? about : `\u00a0· ${about}`),
      link("Read", () => send("open", { row }), { key: `open ${row}`, title: "The whole text, and those like it" }),
    ]);
    const asked = open_end && h("div.quiet", h("bdi.cut", { title: open_end }, open_end));
    return h("div.texts-item", asked, h("label", tick, h("div.grow.clamp", { dir: "auto" }, text)), place);
  }

  function nameBox(group, defaultValue) {
    const rename = ({ target: box }) => {
      if (box.value === box.defaultValue) return;
      box.defaultValue = box.value;
      send("rename", { group, name: box.value });
    };
    const about = { key: `name ${group}`, label: "Name of the group", title: "Type to rename it" };
    return textBox({ class: "grow texts-name", ...about, defaultValue, onchange: rename, onenter: rename });
  }

  function show({ serial, title, about, whole, group, subgroup, ticked, doubtful_first, ...listing }) {
    if (!serial) return;
    const { items = [], groups = [], gone = [], total = 0 } = listing;
    if (!states.has(serial)) states.set(serial, { top: 0, everything: ticked === "all", toggled: new Set() });
    state = states.get(serial);
    // A tick goes with its text, if that has left the list.
    for (const row of gone) state.toggled.delete(JSON.stringify(row));
    const page = (more, first) => () => send("page", { more, doubtful_first: first });
    const [isGroup, isSubgroup] = [group !== null && group >= 0, subgroup !== null];
    const promote = () => send("promote", { subgroup });
    all = checkbox({ key: "all", onclick: () => tickAll(all.checked) });
    const choosing = h("div.bar.texts-all", [
      check(all, `All ${commas(total)}`),
      isSubgroup && ghost("Move…", moveAll, { key: "move" }),
      h("span.grow"),
      ghost("Doubtful first", page(false, !doubtful_first), { key: "order", ariaPressed: `${doubtful_first}` }),
    ]);
    refill(head, [
      bar([
        iconButton("back", "Back", () => send("back")),
        isGroup ? nameBox(group, title) : h("h3.grow.clamp.texts-title", sentence(title)),
        isGroup && button("Split", () => send("split", { group }), { key: "split", title: "Split the group in two" }),
        isSubgroup && button("Make a group", promote, { key: "promote", title: ABOUT_PROMOTING }),
      ]),
      about && h("p.quiet.clamp", sentence(about)),
      whole && h("div.texts-whole.passage", { dir: "auto", tabIndex: 0 }, whole),
      total && choosing,
    ]);
    const more = bar(ghost("List more", page(true, doubtful_first), { class: "grow", key: "more" }));
    const { top } = state;
    refill(list, ...items.map((item) => line(item, group !== null || isSubgroup)), items.length < total && more);
    setOptions(target, [["", "To a new group"], ...groups.map(([n, text]) => [n, `To ${text}`])]);
    makeCurrent(focused());
    showTicks();
    list.scrollTop = top;
  }

  // The list takes the tree's place, and the focus goes from one to the other.
  let opener = "";
  const groupTree = () => el.closest(".samekind-browser")?.querySelector(".samekind-tree");
  const isLost = () => !isShown(el.closest(".samekind-workbench")?.querySelector(":focus"));
  function enter() {
    opener = groupTree()?.querySelector('.samekind-tree-name[tabindex="0"]')?.getAttribute("data-key") ?? "";
    if (isLost()) focus(head.querySelector("button"));
  }
  const leave = () => isLost() && focus(groupTree()?.querySelector(`[data-key="${opener}"]`) ?? groupTree());
  onShow(el, signal, enter, leave);
  follow("listing", show);
});
