// Builds elements. Strings become text nodes, so users' text is never markup.

const flat = (children) => [children].flat(Infinity).filter(Boolean);

/**
 * Create an element: `h("p.quiet.cut", { title }, text)` has the classes samekind-quiet and samekind-cut.
 * The properties are optional. Children may be nested in arrays, and falsy ones are left out.
 * @type {<S extends Selector>(selector: S, ...content: Content<ElementOf<S>>) => ElementOf<S>}
 */
export const h = create;

function create(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const { class: extra, label, key, style, onenter, ...rest } = content[0]?.constructor === Object && content.shift();
  const element = document.createElement(tag);
  for (const name of flat([classes, extra?.split(" ")])) element.classList.add(`samekind-${name}`);
  // A handler that returned false, as `test && act()` can, would cancel its event.
  for (const [name, value] of Object.entries(rest))
    element[name] = name.startsWith("on") && value ? (event) => void value(event) : value;
  if (onenter) element.onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && onenter(event));
  if (label) element.setAttribute("aria-label", label);
  if (key) element.dataset.key = key;
  for (const [name, value] of Object.entries(style ?? {})) element.style.setProperty(name, value);
  element.append(...flat(content));
  return element;
}

/** @type {<S extends Selector>(selector: S) => (...content: Content<ElementOf<S>>) => ElementOf<S>} */
const preset = (selector) => create.bind(null, selector);

export const bar = preset("div.bar");
export const bdi = preset("bdi");
export const kbd = preset("kbd");
export const quiet = preset("p.quiet");
export const muted = preset("span.quiet");
export const tally = preset("span.quiet.number");
export const dot = (colour) => h("span.dot", { style: { background: colour } });
export const commas = (n) => n.toLocaleString("en");
export const counted = (n, noun) => `${commas(n)} ${noun}${n === 1 ? "" : "s"}`;
export const cut = (text, n) => ([...text].length > n ? `${[...text].slice(0, n).join("")}…` : text);

const ICONS = {
  back: "M10 3 5 8l5 5",
  next: "M6 3l5 5-5 5",
  close: "M4 4l8 8M12 4l-8 8",
  undo: "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  history: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3l2 2",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3",
  more: "M3.5 8h.1M8 8h.1M12.5 8h.1",
  edit: "M3 13l.6-3L11 2.6 13.4 5 6 12.4zM9.5 4.1l2.4 2.4",
  star: "M8 2l1.8 3.9 4.2.5-3.1 2.9.8 4.2L8 11.4l-3.7 2.1.8-4.2L2 6.4l4.2-.5z",
  upload: "M8 10.5V2.5M5 5.5l3-3 3 3M3 10.5v3h10v-3",
  download: "M8 2.5v8M5 7.5l3 3 3-3M3 10.5v3h10v-3",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", `samekind-icon samekind-icon-${name}`);
  svg.ariaHidden = "true";
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

// A sentence whose “quoted” names keep their place, even if they are written from right to left.
export function sentence(text) {
  return (text ?? "").split(/(?<=“)([^“”]*)(?=”)/).map((piece, i) => (i % 2 ? bdi(piece) : piece));
}

// A theme's full name, with its parents paler than its own.
export function themeName(name) {
  const names = name.split(" > ");
  const parents = names.slice(0, -1).map((parent) => [bdi(parent), " › "]);
  return h("span", h("span", { style: { color: "var(--sk-muted)" } }, parents), bdi(names.at(-1)));
}

// A text with one clause marked. A long one is cut so that the clause is in what is left.
export function aroundClause(text, clause, room = 380) {
  const start = clause && clause.length < text.length - 2 ? text.indexOf(clause) : -1;
  if (start < 0) return cut(text, room);
  const [before, after] = [[...text.slice(0, start)], text.slice(start + clause.length)];
  const spare = Math.max(80, room - clause.length);
  const n = Math.min(before.length, Math.max(spare >> 1, spare - after.length));
  const lead = before.slice(before.length - n).join("");
  return [n < before.length && "…", lead, h("mark", cut(clause, room)), cut(after, spare - n)];
}

/** Replace an element's children. @type {(element: Element, ...children: Child[]) => void} */
export const fill = (element, ...children) => element.replaceChildren(...flat(children));

// Like `fill`, but the same control gets the focus and any half-typed text back.
// Children that are there already stay in place, which spares the page laying them out again.
export function refill(container, ...content) {
  const children = flat(content);
  const active = /** @type {HTMLInputElement} */ (
    container.contains(document.activeElement) ? document.activeElement : null
  );
  const typed = active?.type === "text" && active.value !== active.defaultValue ? active.value : null;
  const onchange = active?.onchange;
  if (active) active.onchange = null;
  const kept = new Set(children);
  for (const old of [...container.children]) if (!kept.has(old)) old.remove();
  for (const [i, child] of children.entries())
    if (container.children[i] !== child) container.insertBefore(child, container.children[i]);
  if (!active) return;
  if (active.isConnected) active.onchange = onchange;
  const same = [...container.querySelectorAll("[data-key]")].find((own) => own.dataset.key === active.dataset.key);
  if (same && typed !== null) same.value = typed;
  (same ?? container.closest("[tabindex]"))?.focus({ preventScroll: true });
}

// Fill a list. While `items` is undefined it says "Looking…", and if there are none it says `none`.
export function refillList(list, items, none) {
  refill(list, items?.length ? items : h("li.empty", items ? none : "Looking…"));
}
