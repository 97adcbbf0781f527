import { button, checkbox, link, primary, select, setOptions } from "../../base/controls.js";
import { aroundClause, bar, bdi, fill, h, kbd, refill, refillList } from "../../base/dom.js";
import { focus, hearKeys, passKeysOn, takeFocus, withoutShortcuts } from "../../base/keys.js";
import { part } from "../../base/part.js";

const ORDERS = {
  doubtful: ["Doubtful", "The texts that the model is least sure of. Your answers on these help it most."],
  likeliest: ["Likeliest", "The texts most likely to have the theme, among those that you have not seen."],
  yours: ["Yours", "The texts that you coded with this theme, the latest first."],
};

export default part(({ model, el, signal, send, follow }) => {
  // The user's ticks, by unit, for as long as the theme and the page stay the same.
  const ticks = new Map();
  let ticksFor = "";
  const chooser = select((theme) => send("open", { theme }), { class: "grow", label: "Theme to review" });
  passKeysOn(chooser, () => focus(root));
  const orders = h("div.review-orders", { role: "group", label: "Which texts" });
  const hint = h("p.quiet.clamp");
  const onenter = ({ target, repeat }) => target.type === "checkbox" && !repeat && confirm();
  const list = h("ul.list", { label: "Texts to review", onenter });
  const save = primary("", () => {
    confirm();
    focus(root);
  });
  const foot = bar(h("span.quiet.grow", "Tick the texts that have the theme. Their other themes stay."), save);
  const root = h("div.part.view.review", { tabIndex: -1 }, bar(chooser, orders), hint, list, foot);
  el.append(withoutShortcuts(root));

  const texts = () => model.get("state").texts ?? [];
  const isTicked = ({ unit, suggested }) => ticks.get(unit) ?? suggested;

  function confirm() {
    if (!texts().length) return;
    const { page, theme } = model.get("state");
    const [yes, no] = [true, false].map((wanted) =>
      texts().flatMap((own) => (isTicked(own) === wanted ? own.unit : [])),
    );
    send("mark", { page, theme, yes, no });
    root.classList.add("samekind-waiting");
  }

  function tick(some, ticked) {
    for (const { unit } of some) ticks.set(unit, ticked);
    draw();
  }

  function press(key) {
    const own = texts()[key - 1];
    if (key === "enter") confirm();
    if (key === "0") tick(texts(), false);
    if (!own) return;
    tick([own], !isTicked(own));
    list.children[key - 1].scrollIntoView({ block: "nearest" });
  }

  function item(own, i) {
    const [{ unit, text, clause, asked }, ticked] = [own, isTicked(own)];
    const box = checkbox({ key: `tick ${unit}`, checked: ticked, onclick: () => tick([own], !ticked) });
    const [label, title] = [`Open text ${i + 1} on the card`, "Read it whole, and code all its themes"];
    const isGuess = ticked && !ticks.has(unit) && model.get("state").order !== "yours";
    const words = h("span", { dir: "auto" }, asked && h("p.quiet.cut", asked), aroundClause(text, clause));
    return h(isGuess ? "li.review-guess" : ticked ? "li.review-yes" : "li", [
      h("label", { title: isGuess ? "The model's suggestion" : "" }, kbd(i + 1), box, words),
      link("Open", () => send("card", { unit }), { key: `card ${unit}`, label, title }),
    ]);
  }

  function draw() {
    const [all, n] = [texts(), texts().filter(isTicked).length];
    const none = model.get("state").theme ? "No more texts here." : "There is no theme to review yet.";
    refillList(list, all.map(item), none);
    fill(save, `Confirm ${n} yes, ${all.length - n} no `, kbd("Enter"));
    save.disabled = !all.length;
  }

  follow("state", ({ page, themes = [], theme, description, order = "doubtful" }) => {
    const about = JSON.stringify([page, theme, order]);
    if (about !== ticksFor) {
      ticks.clear();
      [ticksFor, list.scrollTop] = [about, 0];
    }
    function open({ detail, target }) {
      send("open", { theme, order: target.dataset.key });
      if (detail) focus(root);
    }
    root.classList.remove("samekind-waiting");
    setOptions(chooser, themes, theme);
    refill(
      orders,
      ...Object.keys(ORDERS).map((key) => button(ORDERS[key][0], open, { key, ariaPressed: `${key === order}` })),
    );
    fill(hint, ORDERS[order][1], " ", bdi(description && `“${description}”`));
    draw();
  });
  hearKeys(root, signal, press);
  takeFocus(root, signal);
});
