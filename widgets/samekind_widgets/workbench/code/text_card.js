const N_FOUND = 8;
const SCROLLS = { ArrowUp: -60, ArrowDown: 60 };

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/\s*>\s*/g, " > ").trim();

// The themes that have all the typed words: by their own name's start, then by any word's, and so on.
function matching(themes, typed) {
  const query = folded(typed);
  const hasAll = (text) => query.split(/\s+/).every((word) => text.includes(word));
  const rank = ({ theme, description }) => {
    const [name, own] = [folded(theme), folded(theme.split(" > ").at(-1))];
    return [own === query || name === query, own.startsWith(query), ` ${name}`.includes(` ${query}`), hasAll(name), hasAll(folded(description))].indexOf(true);
  };
  const ranked = themes.filter((own) => own.given).map((own) => [rank(own), own.theme]).filter(([n]) => n >= 0).sort((a, b) => a[0] - b[0]);
  const isTaken = ranked[0]?.[0] === 0 || themes.some((own) => folded(own.theme) === query);
  return [...ranked.slice(0, N_FOUND).map(([, name]) => ({ name })), ...(isTaken ? [] : [{ name: typed.trim(), isNew: true }])];
}

// A text with the clause of each ticked theme marked, and that theme's number after it.
function marked(text, options) {
  const pieces = [];
  let at = 0;
  const clauses = [...new Set(options.filter((own) => own.ticked && own.clause).map((own) => own.clause))];
  for (const [start, clause] of clauses.map((own) => [text.indexOf(own), own]).sort((a, b) => a[0] - b[0])) {
    if (start < at) continue;
    const theirs = options.filter((own) => own.ticked && own.clause === clause);
    const mark = h("mark", { title: theirs.map((own) => own.name).join("\n"), style: { "--colour": theirs[0].colour } }, clause);
    mark.dataset.numbers = theirs.map((own) => own.number).filter(Boolean).join(" ");
    pieces.push(text.slice(at, start), mark);
    at = start + clause.length;
  }
  return [...pieces, text.slice(at)];
}

function render({ model, el }) {
  const send = (action, fields) => model.send({ action, ...fields });
  // The state on show, which after a code may be one that was worked out ahead.
  let shown = {};
  let drawn = "";
  let serial = 0;
  // What she has ticked and unticked on this text, and which of those names she made up.
  const [ticks, made] = [new Map(), new Set()];
  let [found, current] = [[], 0];

  const id = `samekind-found-${Math.random().toString(36).slice(2)}`;
  const title = h("h2", { className: "samekind-grow samekind-cut" });
  const tally = h("span", { className: "samekind-quiet samekind-number" });
  const columns = menuButton("Show other columns with the text", () => {
    const picked = Object.keys(shown.card?.cells ?? {});
    return shown.offered.map((name) => picked.includes(name)
      ? [`Hide “${name}”`, () => (send("columns", { names: picked.filter((own) => own !== name) }), focus())]
      : [`Show “${name}”`, () => (send("columns", { names: [...picked, name] }), focus())]);
  });
  const text = h("div", { className: "samekind-coding-text", dir: "auto", ariaLive: "polite" });
  const context = h("div", { className: "samekind-coding-context samekind-quiet" });
  const passage = h("div", { className: "samekind-passage", tabIndex: -1, role: "group", label: "The text" }, context, text);
  const list = h("div", { className: "samekind-coding-options", role: "group", label: "Themes of the text" });
  const search = h("input", {
    type: "text", dir: "auto", role: "combobox", label: "Find or make a theme", ariaAutoComplete: "list", autocomplete: "off",
    placeholder: "Type a theme", oninput: () => showFound(0), onkeydown: onSearchKey,
    onfocus: () => showFound(0), onblur: () => showFound(0),
  });
  search.setAttribute("aria-controls", id);
  const matches = h("ul", { id, className: "samekind-coding-found", role: "listbox", label: "Themes found", onmousedown: (event) => event.preventDefault() });
  const accept = h("button", { className: "samekind-primary", onclick: () => (code(), focus()) });
  const clear = h("button", { title: "Untick all", onclick: () => (press("0"), focus()) }, "Clear ", h("kbd", {}, "0"));
  const skip = h("button", { title: "Can't tell", onclick: () => (press("?"), focus()) }, "Skip ", h("kbd", {}, "?"));
  const undo = h("button", { className: "samekind-ghost", title: "Undo (Ctrl+Z)", onclick: () => (send("undo"), focus()) }, "Undo");
  const card = h("div", { className: "samekind-coding", tabIndex: 0, role: "group", label: "Text to code", onkeydown: onCardKey },
    h("div", { className: "samekind-coding-head" }, title, tally, columns), passage, list,
    h("div", { className: "samekind-coding-buttons" }, h("div", { className: "samekind-coding-search" }, search, matches), accept, clear, skip, undo));
  const advice = h("p", { className: "samekind-coding-advice samekind-quiet" });
  el.append(h("div", { className: "samekind-part" }, withoutShortcuts(card), advice));

  function focus() {
    card.focus({ preventScroll: true });
  }

  function options() {
    const themes = new Map(model.get("themes").map((own) => [own.theme, own]));
    const offered = shown.card?.options ?? [];
    const others = [...ticks.keys()].filter((name) => !offered.some((own) => own.name === name) && (themes.has(name) || made.has(name)));
    return [...offered, ...others.map((name) => ({ name }))].map((own, i) => ({
      ...own, ...themes.get(own.name), number: i < 9 ? i + 1 : null, isNew: made.has(own.name) && !themes.has(own.name), ticked: ticks.get(own.name) ?? own.ticked,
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
    const [themes, fresh] = [false, true].map((isNew) => ticked.filter((own) => own.isNew === isNew).map((own) => own.name));
    serial = Math.max(serial, model.get("state").heard) + 1;
    send("code", { serial, row: shown.card.row, themes: isSkip ? null : themes, new: fresh });
    const isHeard = model.widget_manager.kernel?.connectionStatus === "connected";
    if (shown.ahead && isHeard && !fresh.length) show({ ...shown, card: shown.ahead, ahead: null, coded: shown.coded + !(isSkip || shown.card.hers), undo: true });
    else card.classList.add("samekind-waiting");
  }

  function press(key, event) {
    // Plus and minus zoom the map.
    if (!shown.card || /^[-+=]$/.test(key)) return;
    if (key === "enter" || key === "?") return code(key === "?");
    if (key === "0") return options().forEach((own) => tick(own.name, false));
    if (/^[1-9]$/.test(key)) {
      const own = options()[key - 1];
      return own && tick(own.name, !own.ticked);
    }
    search.focus();
    // After a slash the field has a space, so that a name can begin with a digit.
    search.value += key === "/" ? " " : event.key;
    showFound(0);
  }

  function onCardKey(event) {
    if (event.target === search) return;
    // An input method or an accent key needs a field to write in.
    if (/^(Process|Dead)$/.test(event.key)) search.focus();
    if (event.key in SCROLLS && event.target === card) event.preventDefault(), passage.scrollBy(0, SCROLLS[event.key]);
    if (event.key === "Enter" && event.target.role === "checkbox") event.preventDefault(), event.repeat || (code(), focus());
  }

  // While the field is empty the card's keys work in it, so that the focus can stay there.
  function onSearchKey(event) {
    const { key, repeat } = event;
    const isEmpty = !search.value.trim();
    if (event.isComposing || event.keyCode === 229 || event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (!isEmpty || key !== "z") return;
      if (!repeat) send("undo");
    } else if (key === "Escape") (search.value = ""), focus();
    else if (isEmpty && key === "Enter") (search.value = ""), repeat || press("enter");
    else if (!search.value && /^[0-9?/]$/.test(key)) repeat || press(key);
    else if (isEmpty && key in SCROLLS) passage.scrollBy(0, SCROLLS[key]);
    else if (key === "Enter") take(found[current]);
    else if (/^Arrow(Up|Down)$/.test(key) && found.length) showFound((current + (key === "ArrowUp" ? found.length - 1 : 1)) % found.length);
    else return;
    event.preventDefault();
  }

  function take(match) {
    if (!match) return;
    if (match.isNew) made.add(match.name);
    search.value = "";
    showFound(0);
    tick(match.name, true);
  }

  function showFound(chosen) {
    [found, current] = [search.value.trim() && search.matches(":focus") ? matching(model.get("themes"), search.value) : [], chosen];
    matches.replaceChildren(...found.map((match, i) =>
      h("li", { id: `${id}-${i}`, className: "samekind-cut", role: "option", ariaSelected: `${i === current}`, onclick: () => take(match) },
        ...(match.isNew ? [icon("plus"), ...sentence(` New theme “${match.name}”`)] : [themeName(match.name)]))));
    matches.hidden = !found.length;
    search.ariaExpanded = `${found.length > 0}`;
    if (found.length) search.setAttribute("aria-activedescendant", `${id}-${current}`);
    else search.removeAttribute("aria-activedescendant");
  }

  function option({ name, description, colour, number, ticked, isNew }) {
    const [own, ...parents] = name.split(" > ").reverse();
    const onclick = ({ detail }) => (tick(name, !ticked), detail && focus());
    return h("button", { key: name, role: "checkbox", ariaChecked: `${ticked}`, label: name, title: [name, description].filter(Boolean).join("\n"), onclick, style: { "--colour": colour ?? "var(--sk-accent)" } },
      h("kbd", {}, number ?? "+"), h("i"), h("span", { className: "samekind-cut" }, h("bdi", {}, own), " ",
        h("bdi", { className: "samekind-quiet" }, isNew ? "new" : parents.reverse().join(" › "))));
  }

  function draw() {
    const { card: own, question, coded, several } = shown;
    const all = options();
    const n = all.filter((one) => one.ticked).length;
    const asking = several ? "Which themes?" : "Which theme?";
    title.replaceChildren(h("bdi", {}, own ? question || asking : shown.book ? "No texts are left to code." : "Starting…"));
    title.title = question ?? "";
    tally.textContent = own?.audit ? `Audit: ${own.audit} left` : `${(coded ?? 0).toLocaleString("en")} coded`;
    tally.classList.toggle("samekind-chip", Boolean(own?.audit));
    columns.hidden = !own || !shown.offered.length;
    const notes = [
      ...Object.entries(own?.cells ?? {}),
      ...Object.entries(own?.theirs ?? {}).map(([author, names]) => [`${author} gave it`, names.join("; ") || "no theme"]),
      ...(own?.hers ? [["Ticked", "as you coded it"]] : []),
    ];
    context.replaceChildren(...notes.map(([name, value]) => h("span", {}, h("bdi", {}, name), ": ", h("b", { dir: "auto" }, value || "–"))));
    text.replaceChildren(...marked(own?.text ?? "", all));
    refill(list, all.length || !own ? all.map(option) : [h("p", { className: "samekind-quiet" }, "Type a name for what this text is about, and press Enter. It becomes your first theme.")]);
    list.style.setProperty("--rows", Math.max(2, Math.ceil(Math.min(10, model.get("themes").filter((one) => one.given).length + 1) / 2)));
    accept.replaceChildren(n ? "Accept " : "No theme ", h("kbd", {}, "Enter"));
    for (const control of [accept, clear, skip, search]) control.disabled = !own;
    undo.disabled = !shown.undo;
    card.dataset.row = own?.row ?? "";
    requestAnimationFrame(() => (passage.tabIndex = passage.scrollHeight > passage.clientHeight ? 0 : -1));
  }

  function show(next) {
    const isOther = next.card?.row !== shown.card?.row || next.book !== shown.book;
    if (isOther) ticks.clear(), made.clear(), (passage.scrollTop = 0);
    shown = next;
    card.classList.remove("samekind-waiting");
    const wanted = JSON.stringify([{ ...next, heard: 0, ahead: null }, model.get("themes")]);
    if (wanted !== drawn) draw();
    drawn = wanted;
  }

  function showAdvice() {
    const { message = "", stop } = model.get("advice");
    advice.textContent = message;
    advice.classList.toggle("samekind-coding-stop", Boolean(stop));
  }

  function showState() {
    const state = model.get("state");
    card.dataset.saved = state.coded;
    if ((state.heard ?? 0) >= serial) show(state);
  }

  showFound(0);
  const ends = [
    hearingKeys(card, press), focusedWhenShown(card),
    following(model, "state", showState), following(model, "themes", showState), following(model, "advice", showAdvice),
  ];
  return () => ends.forEach((end) => end());
}

export default { render };
