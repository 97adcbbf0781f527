import { button, columnMenu, ghost, primary } from "../../base/controls.js";
import { bdi, commas, fill, h, kbd, quiet, refill, tally } from "../../base/dom.js";
import { focus, hearKeys, takeFocus, withoutShortcuts } from "../../base/keys.js";
import { part } from "../../base/part.js";
import { themeFinder } from "./theme_finder.js";

const SCROLLS = { ArrowUp: -60, ArrowDown: 60 };
const NO_THEMES = "Type a name for what this text is about, and press Enter. It becomes your first theme.";

// A text with the clause of each ticked theme marked, and that theme's number after it.
function marked(text, options) {
  const pieces = [];
  let at = 0;
  const ticked = options.filter((own) => own.ticked && own.clause);
  const byClause = [...Map.groupBy(ticked, (own) => own.clause)];
  for (const [clause, theirs] of byClause.sort(([a], [b]) => text.indexOf(a) - text.indexOf(b))) {
    const start = text.indexOf(clause);
    if (start < at) continue;
    const title = theirs.map((own) => own.name).join("\n");
    const mark = h("mark", { title, style: { "--colour": theirs[0].colour } }, clause);
    mark.dataset.numbers = theirs.flatMap((own) => own.number ?? []).join(" ");
    pieces.push(text.slice(at, start), mark);
    at = start + clause.length;
  }
  return [pieces, text.slice(at)];
}

export default part(({ model, el, signal, kernel, send, follow }) => {
  // The state on show, which after a code may be one that was worked out ahead.
  let shown = {};
  let [drawn, serial] = ["", 0];
  // What the user has ticked and unticked on this text, and which of those names are new.
  const [ticks, made] = [new Map(), new Set()];
  let known = [];

  // Return a handler that acts and then gives the card the focus, so that its keys work.
  const refocusing = (act, argument) => () => {
    act(argument);
    focus(card);
  };
  const [title, count] = [h("h2.grow.cut"), tally()];
  const columns = columnMenu(
    "Show other columns with the text",
    () => shown.offered,
    () => Object.keys(shown.card?.cells ?? {}),
    (names) => {
      send("columns", { names });
      focus(card);
    },
  );
  const text = h("div.coding-text", { dir: "auto", ariaLive: "polite" });
  const context = h("div.coding-context.quiet");
  const passage = h("div.passage", { tabIndex: -1, role: "group", label: "The text" }, context, text);
  const list = h("div.coding-options", { role: "group", label: "Themes of the text" });
  const finder = themeFinder("Find or make a theme", () => model.get("themes"), take);
  const search = finder.input;
  search.addEventListener("keydown", onSearchKey);
  const accept = primary("", refocusing(code));
  const clear = button(["Clear ", kbd("0")], refocusing(press, "0"), { title: "Untick all" });
  const skip = button(["Skip ", kbd("?")], refocusing(press, "?"), { title: "Can't tell" });
  const undo = ghost("Undo", refocusing(send, "undo"), { title: "Undo (Ctrl+Z)" });
  const card = h("div.coding", { tabIndex: 0, role: "group", label: "Text to code", onkeydown: onCardKey }, [
    h("div.coding-head", title, count, columns),
    passage,
    list,
    h("div.coding-buttons", finder.element, accept, clear, skip, undo),
  ]);
  const advice = h("p.coding-advice.quiet");
  el.append(h("div.part", withoutShortcuts(card), advice));

  function options() {
    const themes = new Map(model.get("themes").map((own) => [own.theme, own]));
    const offered = shown.card?.options ?? [];
    const isAdded = (name) => !offered.some((own) => own.name === name) && (themes.has(name) || made.has(name));
    return [...offered, ...[...ticks.keys()].filter(isAdded).map((name) => ({ name }))].map((own, i) => ({
      ...own,
      ...themes.get(own.name),
      number: i < 9 ? i + 1 : null,
      isNew: made.has(own.name) && !themes.has(own.name),
      ticked: ticks.get(own.name) ?? own.ticked,
      isGuess: own.ticked && !own.is_own && !ticks.has(own.name),
    }));
  }

  function tick(name, ticked) {
    if (ticked && !shown.several) for (const own of options()) ticks.set(own.name, false);
    ticks.set(name, ticked);
    draw();
  }

  function code(isSkip = false) {
    if (!shown.card || card.matches(".samekind-waiting")) return;
    const ticked = isSkip ? [] : options().filter((own) => own.ticked);
    const [themes, fresh] = [false, true].map((isNew) =>
      ticked.flatMap((own) => (own.isNew === isNew ? own.name : [])),
    );
    serial = Math.max(serial, model.get("state").heard) + 1;
    send("code", { serial, unit: shown.card.unit, themes: isSkip ? null : themes, new: fresh });
    const coded = shown.coded + !(isSkip || shown.card.is_own);
    if (!shown.ahead || kernel?.connectionStatus !== "connected" || fresh.length)
      card.classList.add("samekind-waiting");
    else show({ ...shown, card: shown.ahead, ahead: null, coded, undo: true });
  }

  function press(key, event) {
    // Plus and minus zoom the map.
    if (!shown.card || /^[-+=]$/.test(key)) return;
    if (key === "enter" || key === "?") code(key === "?");
    else if (key === "0") for (const own of options()) tick(own.name, false);
    else if (/^[1-9]$/.test(key)) {
      const own = options()[key - 1];
      if (own) tick(own.name, !own.ticked);
    } else {
      search.focus();
      // After a slash the field has a space, so that a name can begin with a digit.
      finder.type(search.value + (key === "/" ? " " : event.key));
    }
  }

  function onCardKey(event) {
    const { key, target, repeat } = event;
    // An input method or an accent key needs a field to write in.
    if (/^(Process|Dead)$/.test(key)) search.focus();
    if (key in SCROLLS && target === card) passage.scrollBy(0, SCROLLS[key]);
    else if (key !== "Enter" || target.role !== "checkbox") return;
    else if (!repeat) accept.click();
    event.preventDefault();
  }

  // While the field is empty the card's keys work in it, so that the focus can stay there.
  function onSearchKey(event) {
    const { key, repeat } = event;
    const isEmpty = !search.value.trim();
    if (event.isComposing || event.keyCode === 229 || event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (!isEmpty || key !== "z") return;
      if (!repeat) send("undo");
    } else if (key === "Escape") {
      finder.type("");
      focus(card);
    } else if ((isEmpty && key === "Enter") || (!search.value && /^[0-9?/]$/.test(key))) {
      search.value = "";
      if (!repeat) press(key.toLowerCase());
    } else if (isEmpty && key in SCROLLS) passage.scrollBy(0, SCROLLS[key]);
    else return;
    event.preventDefault();
  }

  function take({ name, isNew }) {
    if (isNew) made.add(name);
    tick(name, true);
  }

  function option({ name, description, colour, number, ticked, isNew, isGuess }) {
    const names = name.split(" > ");
    const caption = h("span.cut", bdi(names.pop()), " ", h("bdi.quiet", isNew ? "new" : names.join(" › ")));
    const onclick = ({ detail }) => {
      tick(name, !ticked);
      if (detail) focus(card);
    };
    const [title, style] = [
      description ? `${name}\n${description}` : name,
      { "--colour": colour ?? "var(--sk-accent)" },
    ];
    const properties = { key: name, role: "checkbox", ariaChecked: `${ticked}`, label: name, title, style };
    const guess = isGuess && { class: "coding-guess", ariaDescription: "The model's suggestion" };
    return button([kbd(number ?? "+"), h("i"), caption], onclick, { ...properties, ...guess });
  }

  function draw() {
    const { card: own, coded, reviewed, several } = shown;
    const question = own?.question;
    const all = options();
    const asking = several ? "Which themes?" : "Which theme?";
    fill(title, bdi(own ? question || asking : shown.book ? "No texts are left to code." : "Starting…"));
    title.title = question ?? "";
    count.textContent = own?.audit ? `Audit: ${own.audit} left` : `${commas(coded ?? 0)} coded`;
    if (reviewed && !own?.audit) count.append(`, ${commas(reviewed)} partly coded`);
    count.classList.toggle("samekind-chip", Boolean(own?.audit));
    columns.hidden = !own || !shown.offered.length;
    const note = (name, value) => h("span", bdi(name), ": ", h("b", { dir: "auto" }, value || "–"));
    fill(context, [
      Object.entries(own?.cells ?? {}).map(([name, value]) => note(name, value)),
      Object.entries(own?.theirs ?? {}).map(([who, names]) => note(`${who} gave it`, names.join("; ") || "no theme")),
      own?.is_own && note("Ticked", "as you coded it"),
    ]);
    fill(text, marked(own?.text ?? "", all));
    refill(list, all.length || !own ? all.map(option) : quiet(NO_THEMES));
    const nGiven = model.get("themes").filter((one) => one.given).length;
    list.style.setProperty("--rows", `${Math.max(2, Math.ceil(Math.min(10, nGiven + 1) / 2))}`);
    fill(accept, all.some((one) => one.ticked) ? "Accept " : "No theme ", kbd("Enter"));
    for (const control of [accept, clear, skip, search]) control.disabled = !own;
    undo.disabled = !shown.undo;
    card.dataset.row = own?.unit ?? "";
    requestAnimationFrame(() => {
      passage.tabIndex = passage.scrollHeight > passage.clientHeight ? 0 : -1;
    });
  }

  function show(next) {
    if (next.card?.unit !== shown.card?.unit || next.book !== shown.book) {
      ticks.clear();
      made.clear();
      passage.scrollTop = 0;
    }
    shown = next;
    card.classList.remove("samekind-waiting");
    const wanted = JSON.stringify([{ ...next, heard: 0, ahead: null }, model.get("themes")]);
    if (wanted !== drawn) draw();
    drawn = wanted;
  }

  // A tick follows its theme through a new name or a merge.
  function keepTicks(themes) {
    for (const { theme: was, ids } of known.filter((own) => ticks.has(own.theme))) {
      const now = themes.find((own) => own.ids.includes(ids[0]))?.theme;
      if (now === was) continue;
      if (now) ticks.set(now, ticks.get(was) || ticks.get(now) === true);
      ticks.delete(was);
    }
    known = themes;
  }

  function showState() {
    keepTicks(model.get("themes"));
    const state = model.get("state");
    card.dataset.saved = state.coded;
    if ((state.heard ?? 0) >= serial) show(state);
  }

  hearKeys(card, signal, press);
  takeFocus(card, signal);
  follow("state", showState);
  follow("themes", showState);
  follow("advice", ({ message, stop }) => {
    fill(advice, message);
    advice.classList.toggle("samekind-coding-stop", Boolean(stop));
  });
});
