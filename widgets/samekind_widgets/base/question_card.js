import { bdi, dot, h, kbd, refill, sentence } from "./dom.js";
import { focus, hearKeys, TYPED_IN, withoutShortcuts } from "./keys.js";
import { part } from "./part.js";

const SWITCH = "Switch between “same kind?” and “which group?”";

export default part(({ model, el, signal, kernel, send, follow }) => {
  // By key, the action and the fields to send.
  const actions = new Map();
  let hasAsked = false;
  // The card on show. After an answer it may be one that was worked out ahead.
  let shown = {};
  const card = h("div.part.card", { tabIndex: 0, role: "group", label: "Question", onclick: onClick });
  el.append(withoutShortcuts(card));

  // A button that is disabled if it has no action.
  function control(key, action, properties, content) {
    if (action) actions.set(key, action);
    return h("button", { key, disabled: !action, ...properties }, content);
  }

  const keyed = (text, key, action, more) => control(key, action, more, [`${text} `, kbd(key.toUpperCase())]);
  function passage(text, over) {
    const asked = over && h("div.card-over.quiet.cut", { dir: "auto", title: over }, over);
    return h("div.passage", asked, h("div.card-text", { dir: "auto" }, text));
  }

  // "Run All Cells" leaves the notebook at its last cell, past the workbench.
  function comeIntoView() {
    const active = document.activeElement;
    if (!active.closest(`${TYPED_IN}, [contenteditable]`)) card.closest(".samekind-workbench")?.scrollIntoView();
    if (active === document.body && card.closest(".samekind-app")) focus(card);
  }

  function show(next) {
    const [before, after] = [shown, next].map((own) => JSON.stringify({ ...own, turn: Boolean(own.turn) }));
    const { id, left, right, options, why, over = [], last, offered = [], answers = 0, turn, undo, redo } = next;
    shown = next;
    card.classList.remove("samekind-waiting");
    card.dataset.saved = model.get("card").answers ?? 0;
    if (before === after && card.firstChild) return;
    const reply = (same) => id && ["answer", { id, same }];
    const option = ({ group, name, colour, text }, i) => {
      const content = [kbd(i + 1), " ", dot(colour), bdi(name), " ", h("bdi.quiet", text)];
      return control(`${i + 1}`, reply(group), { title: text }, content);
    };
    const [asking, other] = options ? ["Which group?", "Ask pairs"] : ["Same kind?", "Ask groups"];
    actions.clear();
    if (redo) actions.set("r", ["redo"]);
    card.dataset.question = id ?? "";
    if (id && !hasAsked) setTimeout(comeIntoView, 300);
    hasAsked ||= Boolean(id);
    const texts = [
      passage(left, over[0]),
      options ? h("div.card-options", options.map(option)) : passage(right, over[1]),
    ];
    refill(card, [
      h("div.card-head", [
        h("h2.card-title", id ? asking : turn ? "No questions are left." : "Starting…"),
        h("span.quiet.grow.number", `${answers} answered`),
        h("span.quiet.cut.card-unfocused", "Click here to use the keys"),
      ]),
      h("div.card-why.quiet.clamp", { title: why ?? "" }, sentence(why)),
      h("div.card-texts", { ariaLive: "polite" }, texts),
      h("div.card-buttons", [
        !options && keyed("Yes", "y", reply(true)),
        options ? keyed("None", "n", reply("none"), { title: "None of these" }) : keyed("No", "n", reply(false)),
        keyed("Skip", "s", reply(null), { title: "Can't tell" }),
        keyed("Undo", "u", undo && ["undo"], { class: "ghost" }),
        offered.includes("switch") && keyed(other, "g", ["switch"], { class: "ghost", title: SWITCH }),
      ]),
      last && h("div.card-last.quiet.clamp", { title: last }, sentence(last)),
    ]);
    // A text that scrolls can be reached, to be scrolled by the keys.
    requestAnimationFrame(() => {
      for (const own of options ? [texts[0]] : texts) if (own.scrollHeight > own.clientHeight) own.tabIndex = 0;
    });
  }

  function press(key) {
    if (!actions.has(key)) return;
    const [action, fields] = actions.get(key);
    send(action, fields);
    const ahead = model.get("ahead");
    const isHeard = !card.matches(".samekind-waiting") && kernel?.connectionStatus === "connected";
    const next = isHeard && ahead.turn === shown.turn && ahead[key];
    if (next) show({ ...shown, ...next, turn: -1, answers: shown.answers + 1, undo: true, redo: false });
    else card.classList.add("samekind-waiting");
  }

  function onClick({ target }) {
    press(target.closest("button")?.dataset.key);
    focus(card);
  }

  hearKeys(card, signal, press);
  follow("card", show);
});
