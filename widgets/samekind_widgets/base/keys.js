// The keyboard and the focus.

export const TYPED_IN = "textarea, input:not([type=checkbox], [type=radio], [type=file])";
const KEEPS_KEYS = `${TYPED_IN}, select:not([data-passes-keys]), dialog, .samekind-drawer`;
const CONTROLS = "button, input, select, textarea, label, summary, a";

export const focus = (element) => element?.focus({ preventScroll: true });
export const isShown = (element) => Boolean(element?.offsetParent);

// Call `act` whenever `element` changes its size, as it does when it enters the page or is hidden.
export function onResize(element, signal, act) {
  const observer = new ResizeObserver(act);
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
  return observer;
}

// Call `shown` whenever `element` appears, and `hidden` whenever it disappears.
export function onShow(element, signal, shown, hidden) {
  let wasShown = false;
  onResize(element, signal, () => {
    if (isShown(element) !== wasShown) (wasShown ? hidden : shown)?.();
    wasShown = isShown(element);
  });
}

// Whenever `element` appears in place of what had the focus, give the focus to `target`.
export function takeLostFocus(element, signal, target = element) {
  onShow(element, signal, () => isShown(document.activeElement) || focus(target));
}

// Give `element` the focus whenever it appears, so that its keys work at once. A field in use and
// all that is outside the workbench keep theirs.
export function takeFocus(element, signal) {
  onShow(element, signal, () => {
    const active = document.activeElement;
    const isFree = element.closest(".samekind-workbench")?.contains(active) && !active.closest(KEEPS_KEYS);
    if (isFree || !isShown(active)) focus(element);
  });
}

// While `element` is shown, call `press(key, event)` for the keys that are pressed anywhere in the
// surrounding workbench: characters, and Enter where it operates no control. Fields keep their keys.
export function hearKeys(element, signal, press) {
  function onKey(event) {
    const { key = "", target } = event;
    const scope = element.closest(".samekind-workbench") ?? element;
    if (event.ctrlKey || event.metaKey || event.altKey || !isShown(element)) return;
    if (!scope.contains(target) || target.closest(KEEPS_KEYS)) return;
    const isOurs = key === "Enter" ? !event.shiftKey && !target.closest(CONTROLS) : key.length === 1 && key !== " ";
    if (!isOurs) return;
    event.stopPropagation();
    event.preventDefault();
    if (!event.repeat) press(key.toLowerCase(), event);
  }
  window.addEventListener("keydown", onKey, { capture: true, signal });
}

// Keep JupyterLab's shortcuts from the keys that are pressed in `element`: there, Enter would
// begin to edit the cell, and a slip such as "d d" would delete it.
export function withoutShortcuts(element) {
  element.setAttribute("data-lm-suppress-shortcuts", "true");
  return element;
}

// Call `leave` after a choice in a list, so that the next key does not choose again. The arrow keys
// choose as they go, so after them the list keeps the focus until a character is typed.
export function passKeysOn(list, leave) {
  let isArrow = false;
  list.addEventListener("pointerdown", () => (isArrow = false));
  list.addEventListener("keydown", ({ key }) => (isArrow = key.startsWith("Arrow")));
  list.addEventListener("change", () => isArrow || leave());
  list.dataset.passesKeys = "";
}
