// Shared by the widgets' scripts. Strings become text nodes, so users' text is never markup.

const OURS = ".samekind-part, .samekind-row, .samekind-workbench";
const TYPED_IN = "textarea, input:not([type=checkbox], [type=radio], [type=file])";
const CONTROLS = "button, input, select, textarea, label, summary, a";

// A double click is one action, on every button of ours, ipywidgets' included. The second click
// is dropped even where it lands on a control that the first one brought up.
if (!window.samekindGuardsClicks) {
  window.samekindGuardsClicks = true;
  window.addEventListener("click", (event) => {
    const control = event.target.closest?.("button, summary, [type=checkbox]");
    if (event.detail < 2 || !control?.closest(OURS)) return;
    event.stopImmediatePropagation();
    event.preventDefault();
  }, true);
  // Within a cell, JupyterLab cancels a field's line breaks, its Enter in a form and its undo.
  window.addEventListener("beforeinput", (event) => event.target.closest?.(OURS) && event.stopPropagation(), true);
}

function h(tag, properties = {}, ...children) {
  const { label, key, style, ...rest } = properties;
  const element = document.createElement(tag);
  // A handler that returned false, as `test && act()` can, would cancel its event.
  for (const [name, value] of Object.entries(rest)) element[name] = name.startsWith("on") && value ? (event) => void value(event) : value;
  if (label) element.setAttribute("aria-label", label);
  if (key) element.dataset.key = key;
  for (const [name, value] of Object.entries(style ?? {})) element.style.setProperty(name, value);
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

const ICONS = {
  back: "M10 3 5 8l5 5",
  next: "M6 3l5 5-5 5",
  close: "M4 4l8 8M12 4l-8 8",
  undo: "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  history: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3l2 2",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.5 10.5 14 14",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3",
  more: "M3.5 8h.1M8 8h.1M12.5 8h.1",
  edit: "M3 13l.6-3L11 2.6 13.4 5 6 12.4zM9.5 4.1l2.4 2.4",
  star: "M8 2l1.8 3.9 4.2.5-3.1 2.9.8 4.2L8 11.4l-3.7 2.1.8-4.2L2 6.4l4.2-.5z",
  upload: "M8 10.5V2.5M5 5.5l3-3 3 3M3 10.5v3h10v-3",
  download: "M8 2.5v8M5 7.5l3 3 3-3M3 10.5v3h10v-3",
};

function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", `samekind-icon samekind-icon-${name}`);
  svg.ariaHidden = "true";
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

function iconButton(name, label, onclick, properties = {}) {
  return h("button", { className: "samekind-ghost samekind-square", key: label, label, title: label, onclick, ...properties }, icon(name));
}

// A sentence whose “quoted” names keep their place, even if they are written from right to left.
function sentence(text) {
  return (text ?? "").split(/(?<=“)([^“”]*)(?=”)/).map((piece, i) => (i % 2 ? h("bdi", {}, piece) : piece));
}

// A theme's full name, with its parents paler than its own.
function themeName(name) {
  const [own, ...parents] = name.split(" > ").reverse();
  const above = parents.reverse().flatMap((parent) => [h("bdi", {}, parent), " › "]);
  return h("span", {}, h("span", { style: { color: "var(--sk-muted)" } }, ...above), h("bdi", {}, own));
}

// A text with one clause marked. A long one is cut so that the clause is in what is left.
function aroundClause(text, clause, room = 380) {
  const start = clause && clause.length < text.length - 2 ? text.indexOf(clause) : -1;
  const cut = (part, n) => ([...part].length > n ? `${[...part].slice(0, n).join("")}…` : part);
  if (start < 0) return [cut(text, room)];
  const [before, after] = [[...text.slice(0, start)], text.slice(start + clause.length)];
  const spare = Math.max(80, room - clause.length);
  const n = Math.min(before.length, Math.max(spare >> 1, spare - after.length));
  return [n < before.length ? "…" : "", before.slice(before.length - n).join(""), h("mark", {}, cut(clause, room)), cut(after, spare - n)];
}

function onEnter(act) {
  return (event) => void (event.key === "Enter" && !event.isComposing && act(event));
}

function dot(colour) {
  return h("span", { className: "samekind-dot", style: { background: colour } });
}

// Fill a container anew, and give the focus and any half-typed text back to the same control.
// Children that it has already stay where they are, which spares the page laying them out again.
function refill(container, children) {
  const active = container.contains(document.activeElement) ? document.activeElement : null;
  const typed = active?.type === "text" && active.value !== active.defaultValue ? active.value : null;
  const onchange = active?.onchange;
  if (active) active.onchange = null;
  const kept = new Set(children);
  for (const old of [...container.children]) if (!kept.has(old)) old.remove();
  children.forEach((child, i) => container.children[i] === child || container.insertBefore(child, container.children[i]));
  if (!active) return;
  if (active.isConnected) active.onchange = onchange;
  const same = [...container.querySelectorAll("[data-key]")].find(
    (element) => element.dataset.key === active.dataset.key,
  );
  if (same && typed !== null) same.value = typed;
  (same ?? container.closest("[tabindex]"))?.focus({ preventScroll: true });
}

// anywidget drops for good all that the kernel sends a widget whose script took two seconds to
// load, as it can in a busy page. Such a widget is given ipywidgets' own handler, and its state anew.
function outlastSlowStart(model) {
  const widget = model.set({});
  if (!widget?.comm || widget.samekindIsChecked) return;
  widget.samekindIsChecked = true;
  widget._handle_comm_msg({ content: { data: {} } }).catch(() => {
    const plain = Object.getPrototypeOf(Object.getPrototypeOf(widget));
    widget.comm.on_msg(plain._handle_comm_msg.bind(widget));
    widget.comm.send({ method: "request_state" });
  });
}

function following(model, trait, show) {
  outlastSlowStart(model);
  model.on(`change:${trait}`, show);
  show();
  return () => model.off(`change:${trait}`, show);
}

function hearing(model, act) {
  outlastSlowStart(model);
  model.on("msg:custom", act);
  return () => model.off("msg:custom", act);
}

// Give `element` the focus whenever it comes on show, so that its keys work at once. A field in
// use and all that is outside the workbench keep theirs.
function focusedWhenShown(element) {
  let wasShown = false;
  const showing = new ResizeObserver(() => {
    const [active, isShown] = [document.activeElement, Boolean(element.offsetParent)];
    const isFree = active === document.body || !active.offsetParent
      || (element.closest(".samekind-workbench")?.contains(active) && !active.closest(`${TYPED_IN}, select, dialog, .samekind-drawer`));
    if (isShown && !wasShown && isFree) element.focus({ preventScroll: true });
    wasShown = isShown;
  });
  showing.observe(element);
  return () => showing.disconnect();
}

// While `element` is on show, call `press(key, event)` for the keys that are pressed anywhere in
// the workbench round it: characters, and Enter where it operates no control. Fields keep what is
// typed in them. Returns what ends that.
function hearingKeys(element, press) {
  function onKey(event) {
    const { key = "", target } = event;
    const scope = element.closest(".samekind-workbench") ?? element;
    if (event.ctrlKey || event.metaKey || event.altKey || !element.offsetParent) return;
    if (!scope.contains(target) || target.closest(`${TYPED_IN}, select, dialog, .samekind-drawer`)) return;
    const isOurs = key === "Enter" ? !event.shiftKey && !target.closest(CONTROLS) : key.length === 1 && key !== " ";
    if (!isOurs) return;
    event.stopPropagation();
    event.preventDefault();
    if (!event.repeat) press(key.toLowerCase(), event);
  }
  window.addEventListener("keydown", onKey, true);
  return () => window.removeEventListener("keydown", onKey, true);
}

// Keep JupyterLab's shortcuts from the keys that are pressed in `element`: there, Enter would
// begin to edit the cell, and a slip such as "d d" would delete it.
function withoutShortcuts(element) {
  element.setAttribute("data-lm-suppress-shortcuts", "true");
  return element;
}

// Whenever `element` comes on show in place of what had the focus, give it to `target()`.
function takingFocus(element, target) {
  let wasShown = false;
  const showing = new ResizeObserver(() => {
    const [isShown, active] = [Boolean(element.offsetParent), document.activeElement];
    if (isShown && !wasShown && (active === document.body || !active.offsetParent)) target().focus({ preventScroll: true });
    wasShown = isShown;
  });
  showing.observe(element);
  return () => showing.disconnect();
}

// Return an empty menu that `button` opens. It is a popover, so nothing round it can cut it off.
function menuOf(button) {
  const menu = h("div", { className: "samekind-menu", popover: "auto" });
  button.popoverTargetElement = menu;
  menu.addEventListener("beforetoggle", () => {
    const { right, top, bottom } = button.getBoundingClientRect();
    const [below, isUp] = [innerHeight - bottom, innerHeight - bottom < Math.min(top, 220)];
    Object.assign(menu.style, {
      inset: `${isUp ? "auto" : `${bottom + 2}px`} auto ${isUp ? `${innerHeight - top + 2}px` : "auto"} ${Math.max(4, right - 270)}px`,
      maxHeight: `${Math.min(400, (isUp ? top : below) - 8)}px`,
    });
  });
  menu.addEventListener("toggle", ({ newState }) => newState === "open" && menu.firstChild?.focus({ preventScroll: true }));
  menu.onkeydown = (event) => {
    const next = { ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key];
    if (event.key === "Escape") menu.hidePopover();
    else if (next) event.target[next]?.focus();
    else return;
    event.preventDefault();
  };
  return menu;
}

// A button that opens a menu of [text, action] pairs, which `items()` returns as it opens.
function menuButton(label, items) {
  const button = iconButton("more", label, null);
  const menu = menuOf(button);
  const item = ([text, act]) => h("button", { className: "samekind-ghost", onclick: () => (menu.hidePopover(), act()) }, text);
  menu.addEventListener("beforetoggle", ({ newState }) => newState === "open" && menu.replaceChildren(...items().filter(Boolean).map(item)));
  return h("span", {}, button, menu);
}

// Give a select these [value, text] options, unless it has them, which would shut it if open.
function setOptions(select, options, value = select.value) {
  const wanted = JSON.stringify(options);
  if (select.offered !== wanted) select.replaceChildren(...options.map(([own, text]) => new Option(text, own)));
  select.offered = wanted;
  select.selectedIndex = Math.max(0, options.findIndex(([own]) => `${own}` === `${value}`));
}

function counted(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}
