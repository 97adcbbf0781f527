import {
  button,
  checkbox,
  columnMenu,
  ghost,
  iconButton,
  link,
  SEARCH_HELP,
  select,
  setOptions,
  textBox,
} from "../../base/controls.js";
import { bar, bdi, commas, counted, fill, h, muted, sentence, tally } from "../../base/dom.js";
import { focus, takeFocus, withoutShortcuts } from "../../base/keys.js";
import { part } from "../../base/part.js";
import { chip, rowEditor } from "./grid_row.js";
import { themeFinder } from "./theme_finder.js";

const ESTIMATED = "In a study this large, the filter by theme is an estimate.";

export default part(({ model, el, signal, send, follow, hear }) => {
  // The ticked units stay through sorting, paging and filtering. `all` is the listing that is fully ticked.
  const ticked = new Set();
  let [all, edition, editing, drawnPage] = [null, "", null, ""];
  const state = () => model.get("state");
  const isAll = () => all === state().listing;
  const isTicked = (unit) => isAll() || ticked.has(unit);

  const search = textBox({ type: "search", placeholder: "Search", label: "Search the responses", title: SEARCH_HELP });
  search.addEventListener("search", () => send("filter", { key: "text", value: search.value }));
  const [found, chosen] = [h("span.grow.cut", { role: "status" }), h("b")];
  const listAll = link("List all", () => send("all"));
  const turn = (pages) => () => send("page", { start: state().start + pages * state().page });
  const [back, next] = [iconButton("back", "Previous page", turn(-1)), iconButton("next", "Next page", turn(1))];
  const variables = columnMenu(
    "Show variables as columns",
    () => state().variables,
    () => state().columns.flatMap(({ key, title }) => (key.startsWith(":") ? title : [])),
    (names) => send("variables", { names }),
  );
  // The theme to add, remove or save a rule for. It may be a new one.
  let theme = null;
  const finder = themeFinder(
    "Theme to add or remove",
    () => state().themes,
    (match) => {
      [theme, finder.input.value] = [match, match.name];
      drawActions();
      finder.input.blur();
      (give.hidden ? rule : give).focus();
    },
  );
  finder.input.oninput = () => {
    theme = null;
    drawActions();
  };
  const mark = (has) => () =>
    send("mark", { listing: state().listing, units: isAll() ? null : [...ticked], theme: theme.name, has });
  const [give, take] = [button("Add", mark(true)), button("Remove", mark(false))];
  const rule = button("Save the search as a rule…", () => send("rule", { theme: theme.name }));
  const clear = link("Untick", () => tickAll(false));
  const actions = h("div.bar.grid-actions", chosen, clear, finder.element, give, take, rule);
  const [head, body] = [h("thead"), h("tbody", { onkeydown: moveFocus })];
  const scroller = h("div.grid-rows", h("table", { label: "Responses" }, head, body));
  const legend = [chip({ name: "yours", own: true }), " ", chip({ name: "not confirmed" })];
  const top = bar(found, listAll, h("span.grid-legend", legend), back, next, variables);
  const root = h("div.part.view.grid", { tabIndex: -1 }, top, actions, scroller);
  el.append(withoutShortcuts(root));

  function tickAll(isOn) {
    all = isOn ? state().listing : null;
    ticked.clear();
    draw();
    if (!isOn && !root.contains(document.activeElement)) focus(root);
  }

  function tick(unit) {
    // Unticking one of all leaves the rest of this page.
    if (isAll()) for (const row of state().rows) ticked.add(row.unit);
    all = null;
    if (!ticked.delete(unit)) ticked.add(unit);
    draw();
  }

  // The arrow keys go to the same control of the next row.
  function moveFocus(event) {
    const [name] = event.target.dataset.key?.split(" ") ?? [];
    const same = [...body.querySelectorAll(`[data-key^="${name} "]`)];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !["tick", "edit"].includes(name)) return;
    /** @type {HTMLElement} */ (same[same.indexOf(event.target) + step])?.focus();
    event.preventDefault();
  }

  function code(unit, given) {
    send("code", { listing: state().listing, unit, new: [], sentiments: {}, ...given });
  }

  function edit(row) {
    if (row && editing?.isChanged() && state().rows.some((own) => own.unit === editing.unit))
      return editing.ask("Confirm or cancel this one first.");
    const was = editing?.unit;
    editing = row && {
      unit: row.unit,
      ...rowEditor(row.cells.themes, state, code.bind(null, row.unit), () => edit(null)),
    };
    draw();
    if (editing) editing.focus();
    else focus(body.querySelector(`[data-key="edit ${was}"]`) ?? root);
  }

  function heading({ key, title, options, filter }) {
    const [order, descending] = state().order;
    const arrow = key === order && key !== "row" ? (descending ? " ↓" : " ↑") : "";
    const sort = ghost([bdi(title), arrow], () => send("sort", { key }), { key: `sort ${key}`, class: "cut" });
    sort.title = `Sort by ${title}`;
    const choose = select((value) => send("filter", { key, value }), {
      key: `filter ${key}`,
      label: `Filter by ${title}`,
    });
    setOptions(choose, [["", "All"], ...(options ?? [])], filter);
    choose.classList.toggle("samekind-grid-on", Boolean(filter));
    const ariaSort = key === order ? (descending ? "descending" : "ascending") : null;
    const kind = key.startsWith(":") ? "variable" : key;
    return h(
      "th",
      { scope: "col", ariaSort, class: `grid-${kind}` },
      sort,
      options ? options.length > 0 && choose : search,
    );
  }

  function disagreement({ unit, cells }, [author, names]) {
    const own = cells.themes.flatMap((one) => (one.own ? one.name : []));
    const settle = (text, themes) => button(sentence(text), () => code(unit, { themes }), { key: `${text} ${unit}` });
    return h("div.grid-theirs", [
      muted(bdi(author), " gave it: "),
      bdi(names.join("; ") || "no theme"),
      cells.coder.name === "you" && bar(settle("Keep mine", own), settle("Take theirs", names)),
    ]);
  }

  function cell(row, key, themes) {
    const value = row.cells[key];
    const chips = (own) => own.map((one) => chip({ ...one, ...(key === "themes" && themes.get(one.name)) }));
    if (key === "sentiment") return h("td", chips(value));
    if (key === "coder") return h("td.quiet", bdi(value.name));
    if (key === "text") return h("td", h("div.grid-words.clamp", { dir: "auto" }, value));
    if (key !== "themes") return h("td.quiet", h("div.clamp", { dir: "auto", title: value }, value));
    if (editing?.unit === row.unit) return h("td", editing.element);
    const label = `Edit the themes of ${row.cells.row}: ${value.map((one) => one.name).join("; ") || "none"}`;
    return h("td", [
      ghost(value.length ? chips(value) : muted("–"), () => edit(row), {
        key: `edit ${row.unit}`,
        class: "grid-edit",
        label,
      }),
      Object.entries(row.cells.coder.theirs).map((own) => disagreement(row, own)),
    ]);
  }

  function line(row, themes) {
    const { unit, cells } = row;
    const box = checkbox({
      key: `tick ${unit}`,
      label: `Tick ${cells.row}`,
      checked: isTicked(unit),
      onclick: () => tick(unit),
    });
    const own = editing?.unit === unit ? "grid-editing" : isTicked(unit) ? "grid-ticked" : undefined;
    return h(
      "tr",
      { class: own },
      h("td", box),
      state().columns.map(({ key }) => cell(row, key, themes)),
    );
  }

  function drawActions() {
    const { found: n = 0, columns = [] } = state();
    const nTicked = isAll() ? n : ticked.size;
    const hasSearch = columns.some(({ key, filter }) => key === "text" && filter);
    actions.hidden = !nTicked && !hasSearch;
    chosen.textContent = `${commas(nTicked)} ticked`;
    for (const own of [chosen, clear, give, take]) own.hidden = !nTicked;
    rule.hidden = !hasSearch;
    for (const own of [give, take, rule]) own.disabled = !theme;
    take.disabled ||= !state().themes.some((own) => own.theme === theme.name);
  }

  function draw() {
    const { columns = [], rows = [], themes = [], found: n = 0, start = 0, about, estimated } = state();
    const byName = new Map(themes.map(({ theme: name, short, colour }) => [name, { short, colour }]));
    const range = n > rows.length ? `${commas(start + 1)}–${commas(start + rows.length)} of ` : "";
    fill(found, tally(`${range}${estimated ? "≈" : ""}${counted(n, "response")}`), about && muted(` ${about}`));
    found.title = estimated ? ESTIMATED : "";
    listAll.hidden = !about && !columns.some((own) => own.filter);
    [back.disabled, next.disabled] = [!start, start + rows.length >= n];
    variables.hidden = !state().variables?.length;
    const every = checkbox({ key: "all", label: "Tick all that are listed", checked: isAll(), disabled: !n });
    every.onclick = () => tickAll(!isAll());
    keepingFocus(() => {
      fill(head, h("tr", h("td", every), columns.map(heading)));
      const none = h("tr", h("td.empty", { colSpan: columns.length + 1 }, "No response matches."));
      fill(body, rows.length || !columns.length ? rows.map((row) => line(row, byName)) : none);
    });
    drawActions();
  }

  // The same control, or its successor, has the focus after the table is redrawn.
  function keepingFocus(act) {
    const active = /** @type {HTMLElement} */ (document.activeElement);
    const had = scroller.contains(active);
    act();
    if (!had) return;
    const same = scroller.querySelector(`[data-key="${CSS.escape(active.dataset.key ?? "")}"]`);
    focus(active.isConnected ? active : (same ?? body.querySelector(".samekind-grid-theirs button") ?? root));
  }

  follow("state", ({ edition: now, listing, start, columns = [] }) => {
    if (JSON.stringify(now) !== edition) {
      ticked.clear();
      [edition, editing, theme, finder.input.value] = [JSON.stringify(now), null, null, ""];
    }
    if (`${listing} ${start}` !== drawnPage) {
      search.value = columns.find(({ key }) => key === "text")?.filter ?? "";
      [drawnPage, scroller.scrollTop] = [`${listing} ${start}`, 0];
    }
    draw();
  });
  hear(({ coded, marked }) => {
    if (marked) tickAll(false);
    else if (coded === editing?.unit) edit(null);
  });
  takeFocus(root, signal);
});
