const TYPED_IN = "textarea, input:not([type=checkbox], [type=file])";
const CONTROLS = "button, input, select, textarea, label, a";

function render({ model, el }) {
  const actions = new Map();
  let hasAsked = false;
  const card = h("div", { className: "samekind-part samekind-card", tabIndex: 0, role: "group" });
  card.setAttribute("aria-label", "Question");
  el.append(card);

  function control(key, message, enabled, properties, ...content) {
    if (enabled) actions.set(key, message);
    return h("button", { key, disabled: !enabled, ...properties }, ...content);
  }

  function keyed(text, key, message, enabled, title = "") {
    return control(key, message, enabled, { title }, `${text} `, h("kbd", {}, key.toUpperCase()));
  }

  // "Run All Cells" leaves the notebook at its last cell, past the workbench.
  function comeIntoView() {
    if (!document.activeElement?.closest(`${TYPED_IN}, [contenteditable]`))
      card.closest(".samekind-workbench")?.scrollIntoView();
  }

  function show() {
    const { id, left, right, options, why, last, offered = [], ...state } = model.get("card");
    const reply = (same) => ({ action: "answer", id, same });
    const text = (content) => h("div", { className: "samekind-card-text samekind-passage", dir: "auto" }, content);
    const option = ({ group, name, colour, text: example }, i) =>
      control(`${i + 1}`, reply(group), true, { title: example },
        h("kbd", {}, `${i + 1}`), " ", dot(colour), h("bdi", {}, name),
        h("div", { className: "samekind-quiet", dir: "auto" }, example));
    const asking = options ? "Which group?" : "Same kind?";
    actions.clear();
    card.classList.remove("samekind-waiting");
    card.dataset.question = id ?? "";
    if (id && !hasAsked) setTimeout(comeIntoView, 300);
    hasAsked ||= Boolean(id);
    refill(card, [
      h("div", { className: "samekind-bar" },
        h("strong", { className: "samekind-card-title" },
          id ? asking : state.turn ? "No questions are left." : "Starting…"),
        h("span", { className: "samekind-quiet samekind-grow" }, `${state.answers ?? 0} answered`),
        offered.includes("switch") &&
          keyed(options ? "Ask pairs" : "Ask groups", "g", { action: "switch" }, true,
            "Switch between “same kind?” and “which group?”")),
      h("div", { className: "samekind-card-line samekind-card-why samekind-quiet samekind-clamp", title: why ?? "" }, why),
      h("div", { className: "samekind-card-texts", ariaLive: "polite" },
        text(left),
        options ? h("div", { className: "samekind-card-options" }, ...options.map(option)) : text(right)),
      h("div", { className: "samekind-card-buttons" },
        !options && keyed("Yes", "y", reply(true), id),
        options ? keyed("None", "n", reply("none"), id, "None of these") : keyed("No", "n", reply(false), id),
        keyed("Skip", "s", reply(null), id, "Can't tell"),
        keyed("Undo", "u", { action: "undo" }, state.undo),
        offered.includes("redo") && keyed("Redo", "r", { action: "redo" }, state.redo)),
      h("div", { className: "samekind-card-line samekind-card-foot samekind-quiet" },
        h("span", { className: "samekind-card-last samekind-clamp", title: last ?? "" }, last,
          h("span", { className: "samekind-card-unfocused" }, " Click here to answer with the keys.")),
        h("span", { className: "samekind-card-slow" },
          "Waiting for the kernel. If it restarted, run the cells again.")),
    ]);
  }

  function press(key) {
    const message = actions.get(key);
    // While another panel covers the card, only undo and redo are heard.
    if (!message || (!card.offsetParent && !"ur".includes(key))) return;
    card.classList.add("samekind-waiting");
    model.send(message);
  }

  // The keys work anywhere in the workbench round the card, but for the fields one types in.
  const scope = () => card.closest(".samekind-workbench") ?? card;
  const guarded = (target) => scope().contains(target) || target.closest?.(".samekind-start");

  function onKey(event) {
    const { key = "", target } = event;
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (modified || !guarded(target) || target.closest(TYPED_IN)) return;
    const operates = /^(Enter| |Arrow.*)$/.test(key) && !event.shiftKey && target.closest(CONTROLS);
    if (key.length !== 1 && !operates) return;
    // Left to JupyterLab, a slip such as "d d" would delete the cell.
    event.stopPropagation();
    if (operates || key === " " || target.closest("select")) return;
    event.preventDefault();
    if (!event.repeat && scope().contains(target)) press(key.toLowerCase());
  }

  function onClick({ target }) {
    if (!scope().contains(target)) return;
    const pressed = card.contains(target) && target.closest("button");
    if (pressed) press(pressed.dataset.key);
    if (pressed || !target.closest(CONTROLS)) {
      if (!card.offsetParent) scope().tabIndex = -1;
      (card.offsetParent ? card : scope()).focus({ preventScroll: true });
    }
  }

  const listening = new AbortController();
  const settings = { capture: true, signal: listening.signal };
  window.addEventListener("keydown", onKey, settings);
  window.addEventListener("click", onClick, settings);
  const unfollow = following(model, "card", show);
  return () => {
    listening.abort();
    unfollow();
  };
}

export default { render };
