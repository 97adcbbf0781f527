function render({ model, el }) {
  const actions = new Map();
  let hasAsked = false;
  // The card on show. After an answer it may be one that was worked out ahead.
  let shown = {};
  const card = h("div", { className: "samekind-part samekind-card", tabIndex: 0, role: "group", label: "Question" });
  el.append(withoutShortcuts(card));

  function control(key, message, enabled, properties, ...content) {
    if (enabled) actions.set(key, message);
    return h("button", { key, disabled: !enabled, ...properties }, ...content);
  }

  function keyed(text, key, message, enabled, properties = {}) {
    return control(key, message, enabled, properties, `${text} `, h("kbd", {}, key.toUpperCase()));
  }

  // "Run All Cells" leaves the notebook at its last cell, past the workbench.
  function comeIntoView() {
    const active = document.activeElement;
    if (!active.closest(`${TYPED_IN}, [contenteditable]`)) card.closest(".samekind-workbench")?.scrollIntoView();
    if (active === document.body && card.closest(".samekind-app")) card.focus({ preventScroll: true });
  }

  function show(next) {
    const [before, after] = [shown, next].map((own) => JSON.stringify({ ...own, turn: Boolean(own.turn) }));
    const { id, left, right, options, why, last, offered = [], ...state } = (shown = next);
    card.classList.remove("samekind-waiting");
    card.dataset.saved = model.get("card").answers ?? 0;
    if (before === after && card.firstChild) return;
    const reply = (same) => ({ action: "answer", id, same });
    const text = (content) => h("div", { className: "samekind-card-text samekind-passage", dir: "auto" }, content);
    const option = ({ group, name, colour, text: example }, i) =>
      control(`${i + 1}`, reply(group), true, { title: example },
        h("kbd", {}, `${i + 1}`), " ", dot(colour), h("bdi", {}, name), " ",
        h("bdi", { className: "samekind-quiet" }, example));
    const asking = options ? "Which group?" : "Same kind?";
    const plain = { className: "samekind-ghost" };
    actions.clear();
    if (state.redo) actions.set("r", { action: "redo" });
    card.dataset.question = id ?? "";
    if (id && !hasAsked) setTimeout(comeIntoView, 300);
    hasAsked ||= Boolean(id);
    refill(card, [
      h("div", { className: "samekind-card-head" },
        h("h2", { className: "samekind-card-title" }, id ? asking : state.turn ? "No questions are left." : "Starting…"),
        h("span", { className: "samekind-quiet samekind-grow samekind-number" }, `${state.answers ?? 0} answered`),
        h("span", { className: "samekind-quiet samekind-cut samekind-card-unfocused" }, "Click here to use the keys")),
      h("div", { className: "samekind-card-why samekind-quiet samekind-clamp", title: why ?? "" }, ...sentence(why)),
      h("div", { className: "samekind-card-texts", ariaLive: "polite" },
        text(left),
        options ? h("div", { className: "samekind-card-options" }, ...options.map(option)) : text(right)),
      h("div", { className: "samekind-card-buttons" },
        !options && keyed("Yes", "y", reply(true), id),
        options ? keyed("None", "n", reply("none"), id, { title: "None of these" }) : keyed("No", "n", reply(false), id),
        keyed("Skip", "s", reply(null), id, { title: "Can't tell" }),
        keyed("Undo", "u", { action: "undo" }, state.undo, plain),
        offered.includes("switch") &&
          keyed(options ? "Ask pairs" : "Ask groups", "g", { action: "switch" }, true,
            { ...plain, title: "Switch between “same kind?” and “which group?”" })),
      last && h("div", { className: "samekind-card-last samekind-quiet samekind-clamp", title: last }, ...sentence(last)),
    ].filter(Boolean));
    // A text that scrolls can be reached, to be scrolled by the keys.
    requestAnimationFrame(() => {
      for (const own of card.querySelectorAll(".samekind-card-text")) if (own.scrollHeight > own.clientHeight) own.tabIndex = 0;
    });
  }

  function press(key) {
    const message = actions.get(key);
    if (!message) return;
    model.send(message);
    const ahead = model.get("ahead");
    const isHeard = !card.matches(".samekind-waiting") && model.widget_manager.kernel?.connectionStatus === "connected";
    const next = isHeard && ahead.turn === shown.turn && ahead[key];
    if (next) show({ ...shown, ...next, turn: -1, answers: shown.answers + 1, undo: true, redo: false });
    else card.classList.add("samekind-waiting");
  }

  card.onclick = ({ target }) => {
    const pressed = target.closest("button");
    if (pressed) press(pressed.dataset.key);
    card.focus({ preventScroll: true });
  };

  const ends = [hearingKeys(card, press), following(model, "card", () => show(model.get("card")))];
  return () => ends.forEach((end) => end());
}

export default { render };
